import { expect, test } from "vitest";
import { toolCatalogue } from "../src/app.js";

const post = (body: unknown) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});

test("the handler gets a record, with its unknown keys", async () => {
  const app = toolCatalogue();
  const tool = { name: "forecast", inputSchema: { type: "object" }, "x-owner": "weather" };

  const response = await app.request("/tools", post(tool));

  expect(response.status).toBe(201);
  expect(await response.json()).toEqual({ name: "forecast", described: false });
  expect(await (await app.request("/tools")).json()).toEqual([tool]);
});

test("Hono refuses an invalid tool with the path of its fault", async () => {
  const app = toolCatalogue();
  const tool = { name: "forecast", inputSchema: { type: "object" }, icons: [{ src: 1 }] };

  const response = await app.request("/tools", post(tool));

  expect(response.status).toBe(400);
  expect((await response.json()).error).toEqual([
    { path: ["icons", 0, "src"], message: expect.stringContaining("string") },
  ]);
  expect(await (await app.request("/tools")).json()).toEqual([]);
});
