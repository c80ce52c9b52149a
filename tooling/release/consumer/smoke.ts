// Uses each library once, with nothing but the language and the web platform. A failed step throws.
import * as v2025 from "@mcp-schema/2025-11-25";
import * as v2026 from "@mcp-schema/2026-07-28";
import { checkHeaders, headersFor } from "@mcp-schema/2026-07-28/http";
import { forVersion, UnsupportedRevisionError } from "@mcp-schema/all";
import { loadVersion } from "@mcp-schema/all/lazy";
import { convertResult, createBridge, repair } from "@mcp-schema/bridge";
import { decodeViewMessage, McpUiToolMeta, toolUi } from "@mcp-schema/ext-apps";
import { events, PollEventsResult, WebhookBody } from "@mcp-schema/ext-events";
import { ListSkillsResult, skills } from "@mcp-schema/ext-skills";
import { CreateTaskResult, GetTaskRequest, tasks } from "@mcp-schema/ext-tasks";
import { createLinter } from "@mcp-schema/lint";
import { lintText } from "@mcp-schema/lint/read";
import {
  adaptTools,
  checkPortability,
  compileForm,
  compileTemplate,
  compileTool,
  createJsonSchemaValidator,
  diffTools,
} from "@mcp-schema/tools";

const META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

const steps: Record<string, () => void | Promise<void>> = {
  records() {
    const text = '{"name":"é","inputSchema":{"type":"object","maximum":9223372036854775807},"__proto__":1}';
    const tool = v2026.Tool.fromJson(new TextEncoder().encode(text));
    same([tool instanceof v2026.Tool, Object.isFrozen(tool.inputSchema)], [true, true]);
    same(v2026.stringify(tool), text);
    same(tool.with({ title: "T" }).title, "T");
  },
  errors() {
    const { error } = v2025.CallToolResult.safeFromValue({ content: [{ type: "image", data: "" }] });
    same(error instanceof v2025.ValidationError && error.issues.map(({ pointer }) => pointer), ["/content/0/mimeType"]);
  },
  limits() {
    const reasons = [new Uint8Array([0x22, 0xff, 0x22]), "{", `${'{"a":'.repeat(1e5)}1${"}".repeat(1e5)}`]
      .map((input) => v2026.JSONObject.safeFromJson(input).error)
      .map((error) => error instanceof v2026.JsonError && error.reason);
    same(reasons, ["encoding", "syntax", "too_deep"]);
  },
  messages() {
    const ping = '{"jsonrpc":"2.0","id":7,"method":"ping"}';
    same(v2025.decodeMessage(ping, { from: "client" }) instanceof v2025.PingRequest, true);
    const { error } = v2026.safeDecodeMessage(ping, { from: "client" });
    same(error && v2026.toErrorResponse(error)?.error.code, -32601);
  },
  answering() {
    const { result } = v2026.toResultResponse({ id: 1, method: "tools/call" }, { content: [] });
    same([result instanceof v2026.CallToolResult, result.resultType], [true, "complete"]);
    same([v2025.protocol.traits.handshake, v2026.protocol.traits.handshake], [true, false]);
  },
  extensions() {
    const extensions = [tasks];
    const poll = { jsonrpc: "2.0", id: 1, method: "tasks/get", params: { taskId: "t", _meta: META } };
    same(v2026.decodeMessage(poll, { from: "client", extensions }) instanceof GetTaskRequest, true);
    const at = "2026-08-01T09:00:00Z";
    const task = { resultType: "task", taskId: "t", status: "working", createdAt: at, lastUpdatedAt: at, ttlMs: null };
    same(v2026.decodeResult("tools/call", task, { extensions }) instanceof CreateTaskResult, true);
    same(toolUi({ _meta: { ui: { resourceUri: "ui://a" } } }) instanceof McpUiToolMeta, true);
    const link = { jsonrpc: "2.0", id: 1, method: "ui/open-link", params: { url: "https://example.com" } };
    same(decodeViewMessage(link, { from: "view" }).method, "ui/open-link");
  },
  skills() {
    // The digest of no bytes.
    const digest = "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    const skill = { uri: "skill://a/SKILL.md", frontmatter: { name: "a", description: "A" } };
    const file = { uri: "skill://a/b.md", digest, size: 0 };
    const hints = { resultType: "complete", ttlMs: 0, cacheScope: "public" };
    const page = { ...hints, skills: [{ ...skill, resources: [{ ...file, uri: skill.uri }, file] }] };
    same(v2026.decodeResult("skills/list", page, { extensions: [skills] }) instanceof ListSkillsResult, true);
    const linter = createLinter("2026-07-28");
    const answer = (id: number, inResponseTo: string, result: object) =>
      linter.push({ from: "server", inResponseTo, message: { jsonrpc: "2.0", id, result } });
    answer(1, "skills/list", page);
    const contents = [file, skill].map(({ uri }) => ({ uri, text: uri === skill.uri ? "---\nname: b\n---\n" : "" }));
    same(
      answer(2, "resources/read", { ...hints, contents }).flatMap(({ rule }) =>
        rule.startsWith("skills-") ? rule : [],
      ),
      ["skills-file-matches-size", "skills-frontmatter-matches"],
    );
  },
  events() {
    const polled = v2026.decodeResult("events/poll", { resultType: "complete", events: [] }, { extensions: [events] });
    same(polled instanceof PollEventsResult, true);
    same(WebhookBody.fromJson('{"type":"gap"}').type, "gap");
  },
  tools() {
    const named = (name: string, required: string[]) => ({
      name,
      inputSchema: { type: "object", properties: { city: { type: "string", pattern: "^[A-Z]" } }, required },
    });
    const { error } = compileTool(named("forecast", [])).checkArguments({ city: "oslo" });
    same(error instanceof v2026.ValidationError && error.issues.map(({ pointer }) => pointer), ["/city"]);
    const changes = diffTools([named("forecast", [])], [named("forecast", ["city"])]);
    same(
      changes.map(({ verdict, witness }) => [verdict, witness]),
      [["breaking", { arguments: {} }]],
    );
    same(checkPortability([named("a forecast", [])], { hosts: ["openai"] })[0]?.pointer, "/name");
  },
  sdkValidator() {
    const validate = createJsonSchemaValidator().getValidator({
      type: "string",
      format: "email",
      pattern: "^(?!root@)",
    });
    same(
      ["a@example.com", "root@example.com", "no"].map((text) => validate(text).valid),
      [true, false, false],
    );
  },
  models() {
    const inputSchema = { type: "object", properties: { note: { type: "string" } } };
    const adapted = adaptTools([{ name: "a.b", inputSchema }], { host: "openai-strict" });
    same(adapted.fromModel({ name: "a_b", arguments: '{"note":null}' }).value, { name: "a.b", arguments: {} });
  },
  formsAndTemplates() {
    const form = compileForm({ type: "object", properties: { email: { type: "string", format: "email" } } });
    same(form.checkAnswer({ email: "not an email" }).ok, false);
    same(compileTemplate("notes://{id}{?limit}").match("notes://a%20b"), { id: "a b" });
  },
  logs() {
    const paste = 'HTTP/1.1 200 OK\ncontent-type: text/event-stream\n\ndata: {"jsonrpc":"2.0","id":1,"result":7}\n\n';
    same(lintText(paste, { revision: "2025-11-25" }).findings[0]?.pointer, "/result");
  },
  http() {
    const request = v2026.CallToolRequest.create({ id: 1, params: { _meta: META, name: "é" } });
    const headers = new Headers(headersFor(request));
    same(headers.get("mcp-name"), "=?base64?w6k=?=");
    checkHeaders(request, headers);
  },
  async umbrella() {
    same(forVersion("2025-11-25").Tool === v2025.Tool, true);
    same((await loadVersion("2026-07-28")).Tool === v2026.Tool, true);
    same(await loadVersion("latest").catch((error) => error instanceof UnsupportedRevisionError), true);
  },
  bridge() {
    const { value } = convertResult("tools/list", { tools: [] }, { from: "2025-11-25", to: "2026-07-28" });
    same([value instanceof v2026.ListToolsResult, value.get("ttlMs")], [true, 0]);
    same(repair(v2025.ListToolsResult, { tools: [], nextCursor: null }).value, { tools: [] });
  },
  connection() {
    const bridge = createBridge({ client: "2026-07-28", server: "2025-11-25" });
    const { toServer } = bridge.fromClient({ jsonrpc: "2.0", id: 1, method: "tools/list", params: { _meta: META } });
    same(toServer[0] instanceof v2025.InitializeRequest, true);
    same(bridge.close().toClient[0] instanceof v2026.JSONRPCErrorResponse, true);
  },
  lint() {
    const linter = createLinter("2025-11-25");
    const outputSchema = { type: "object", properties: { degrees: { type: "number" } } };
    const tools = [{ name: "forecast", inputSchema: { type: "object" }, outputSchema }];
    const result = { content: [{ type: "text", text: '{"degrees":"hot"}' }], structuredContent: { degrees: "hot" } };
    const findings = [
      linter.push({ from: "client", message: { jsonrpc: "2.0", id: 1, method: "tools/list" } }),
      linter.push({ from: "server", message: { jsonrpc: "2.0", id: 1, result: { tools } } }),
      linter.push({
        from: "client",
        message: { jsonrpc: "2.0", id: 2, method: "tools/call", params: { name: "forecast" } },
      }),
      linter.push({ from: "server", message: { jsonrpc: "2.0", id: 2, result } }),
    ].flat();
    same(
      findings.filter(({ level }) => level === "must").map(({ pointer }) => pointer),
      ["/result/structuredContent/degrees"],
    );
  },
};

function same(actual: unknown, expected: unknown): void {
  const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (got !== wanted) throw new Error(`expected ${wanted}, got ${got}`);
}

function evalState(): string {
  try {
    return new Function('return "allowed"')();
  } catch {
    return "forbidden";
  }
}

export async function smoke(): Promise<string> {
  for (const step of Object.values(steps)) await step();
  return `smoke passed, eval ${evalState()}`;
}
