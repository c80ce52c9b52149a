import { expect, test } from "vitest";
import { outlineOf } from "../src/messages/broken-text.js";

const LONG = "x".repeat(1000);

test.each([
  ['{"jsonrpc": "2.0", "id": 7, "result": {"id": 9, "x": NaN}}', { id: 7 }],
  [`{"result":{"id":9,"x":"${LONG}"},"jsonrpc":"2.0","id":"a"}`, { id: "a" }],
  [`{"jsonrpc":"2.0","error":{"message":"${LONG}"},"id":-1}`, { id: -1 }],
  ['{"result":{"x":NaN},"id":7,"jsonrpc":"2.0"}', { id: 7 }],
  ['{"id":7,"method":"tools/call","params":{"result":', { id: 7, method: "tools/call" }],
  ['{"method":"notifications/message","params":{"id":9,', { method: "notifications/message" }],
  ['{"result":{"name":"a","id":9}', {}],
  ['{"level":"info","id":7,', undefined],
  ['sent {"id":7,"result":{}}', undefined],
])("the outline of %s", (text, outline) => {
  expect(outlineOf(text)).toEqual(outline);
  expect(outlineOf(new TextEncoder().encode(text))).toEqual(outline);
});
