import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as older from "@mcp-schema/2025-11-25";
import * as newer from "@mcp-schema/2026-07-28";
import { convertError, convertRequest, convertResult, NotRepresentableError, repair } from "@mcp-schema/bridge";
import { expect, test } from "vitest";
import { down, expectAccounted, plain, up } from "./support.js";

const data = process.env.MCP_SCHEMA_DATA;

/** Each message of the recordings that decodes, with the request that it answers. */
function* recorded(schema) {
  const folder = join(data, "traffic", schema.revision);
  for (const file of readdirSync(folder)) {
    const requests = { client: new Map(), server: new Map() };
    for (const line of readFileSync(join(folder, file), "utf8").trim().split("\n")) {
      const { from, message, inResponseTo } = JSON.parse(line);
      if (message.method) requests[from].set(message.id, message);
      const request = inResponseTo ?? requests[from === "client" ? "server" : "client"].get(message.id);
      const decoded = schema.safeDecodeMessage(message, { from, requestFor: () => request });
      if (decoded.ok) yield { message: decoded.value, request };
    }
  }
}

test.skipIf(!data).each([
  { schema: older, options: up, back: down, refusedAt: ["", "/error/code", "/method", "/params/task", "/task"] },
  {
    schema: newer,
    options: down,
    back: up,
    refusedAt: ["", "/method", "/params/inputResponses", "/params/requestState", "/resultType"],
  },
])(
  "recorded $schema.revision traffic converts, or is refused for a known cause",
  ({ schema, options, back, refusedAt }) => {
    const refusals = new Set();
    let converted = 0;
    for (const { message, request } of recorded(schema)) {
      const input = message.result ?? message;
      const convert = message.method
        ? convertRequest
        : message.error
          ? convertError
          : convertResult.bind(null, request);
      expect(repair(input.constructor, input, { dropInvalidItems: true }).changes).toEqual([]);
      try {
        const outcome = convert(input, options);
        expectAccounted(input, outcome);
        if (message.result && options === up) expect(plain(convert(outcome.value, back).value)).toEqual(plain(input));
        converted++;
      } catch (error) {
        if (!(error instanceof NotRepresentableError)) throw error;
        refusals.add(error.pointer);
      }
    }
    expect([...refusals].sort()).toEqual(refusedAt);
    expect(converted).toBeGreaterThan(100);
  },
);
