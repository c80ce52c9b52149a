import { sValidator } from "@hono/standard-validator";
import { stringify, Tool } from "@mcp-schema/2026-07-28";
import { Hono } from "hono";

/** A catalogue of tools. Every definition is a Standard Schema, so Hono's validator takes `Tool` as it is. */
export function toolCatalogue(): Hono {
  const tools = new Map<string, Tool>();

  return new Hono()
    .post("/tools", sValidator("json", Tool), (context) => {
      const tool = context.req.valid("json"); // a frozen Tool record, and typed as one
      tools.set(tool.name, tool);
      return context.json({ name: tool.name, described: tool.has("description") }, 201);
    })
    .get("/tools", (context) => {
      return context.body(stringify([...tools.values()]), 200, { "Content-Type": "application/json" });
    });
}
