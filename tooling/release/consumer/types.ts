// Compiled, never run. Each expected error shows that a type has not decayed to `any`.
import * as v2025 from "@mcp-schema/2025-11-25";
import {
  CallToolResult,
  decodeMessage,
  decodeResult,
  defineExtension,
  type Init,
  type Json,
  protocol,
  Tool,
  toResultResponse,
} from "@mcp-schema/2026-07-28";
import { forVersion } from "@mcp-schema/all";
import { loadVersion } from "@mcp-schema/all/lazy";
import { createBridge } from "@mcp-schema/bridge";
import { decodeViewMessage, toolUi } from "@mcp-schema/ext-apps";
import { events, WebhookBody } from "@mcp-schema/ext-events";
import { skills } from "@mcp-schema/ext-skills";
import { tasks } from "@mcp-schema/ext-tasks";
import { compileTool, diffTools } from "@mcp-schema/tools";

declare const text: string;

const init: Init<Tool> = { name: "forecast", inputSchema: { type: "object" }, title: undefined };

// A library that exports such values needs names for their inferred types in its own declarations.
export const tool = Tool.create(init);
export const outcome = Tool.safeFromJson(text);
export const message = decodeMessage(text, { from: "client" });
export const result = decodeResult("tools/call", JSON.parse(text));
export const definitions = { Tool, CallToolResult };
export const create = Tool.create;
export const standard = CallToolResult["~standard"].types?.input;
export const change = tool.with;
export const plainSchema = tool.toJSON().inputSchema.properties;
export const methods = v2025.methods.filter(({ kind }) => kind === "request");
export const issueCodes = new v2025.ValidationError([]).issues.map(({ code }) => code);
export const { traits, errorCodes, metaKeys, resultTypes, definitions: general } = protocol;
export const generalResult = general.result;
export const answer = toResultResponse({ id: 1, method: "tools/call" }, { content: [] });
export const registry = defineExtension({
  id: "com.example/registry",
  meta: { "com.example/tool": Tool },
  requests: { "com.example/register": { from: "client", params: Tool, result: Tool } },
});
export const extended = decodeMessage(text, { from: "client", extensions: [tasks, registry] });
export const polled = decodeResult("tasks/get", JSON.parse(text), { extensions: [tasks, registry] });
export const registered = toResultResponse({ id: 1, method: "com.example/register" }, tool, { extensions: [registry] });
export const listedSkills = decodeResult("skills/list", JSON.parse(text), { extensions: [skills] }).skills;
export const pushed = decodeMessage(text, { from: "server", extensions: [skills, events] });
export const posted = WebhookBody.fromJson(text);
export const view = decodeViewMessage(text, { from: "view" });
export const ui = toolUi(tool);
export const checked = compileTool(tool).checkArguments({});
export const changes = diffTools([tool], [tool]);
export const step = createBridge({ client: "2025-11-25", server: "2026-07-28" }).fromClient(text);

export const taskId: string | undefined = extended.method === "tasks/get" ? extended.params.taskId : undefined;
export const name: string | undefined = message.method === "tools/call" ? message.params.name : undefined;
export const content = result instanceof CallToolResult ? result.content : undefined;
export const copy: Json<Tool> = tool.toJSON();
export const selected: Tool = forVersion("2026-07-28").Tool.fromJson(text);
export const loaded: v2025.Tool = (await loadVersion("2025-11-25")).Tool.fromJson(text);

// @ts-expect-error fields are readonly
tool.name = "other";
// @ts-expect-error inputSchema is required
Tool.create({ name: "forecast" });
// @ts-expect-error revisions do not mix
export const mixed: v2025.Tool = tool;
// @ts-expect-error the umbrella is typed by the identifier
forVersion("2025-11-25").DiscoverRequest;
// @ts-expect-error so is its lazy form
(await loadVersion("2026-07-28")).PingRequest;
// @ts-expect-error a result is typed by its method
toResultResponse({ id: 1, method: "tools/list" }, { content: [] });
// @ts-expect-error an extension's methods come with the extension
message.method === "tasks/get";
// @ts-expect-error only an event has data
posted.data;
// @ts-expect-error only a client sends tools/call
v2025.decodeMessage(text, { from: "server" }).method === "tools/call";
