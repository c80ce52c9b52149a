// Servers of the official SDKs that use all that a proxy must carry.

export const INFO = { name: "talkative", version: "2.0.0" };
export const URI = "file:///a";
export const OPTIONS = {
  capabilities: { tools: { listChanged: true }, prompts: {}, resources: { subscribe: true }, logging: {} },
  instructions: "Be brief.",
};
const TOOLS = ["interview", "work", "hang", "count", "touch", "fail"];
const RESULTS = {
  "tools/list": {
    tools: TOOLS.map((name) => ({ name, inputSchema: { type: "object" } })),
  },
  "prompts/get": { messages: [{ role: "user", content: { type: "text", text: "Hello" } }] },
  "resources/read": { contents: [{ uri: URI, text: "a" }] },
  "resources/subscribe": {},
  "resources/unsubscribe": {},
};
const SAMPLING = { messages: [{ role: "user", content: { type: "text", text: "Say it" } }], maxTokens: 5 };

const text = (value) => ({ content: [{ type: "text", text: `${value}` }] });
const form = (message) => ({ message, requestedSchema: { type: "object", properties: { word: { type: "string" } } } });
const report = (word, { content }, { roots }) => text(`${word} ${content.text} ${roots[0].uri}`);

let hanging = 0;

async function act(name, { _meta, notify, signal }, announce) {
  if (!TOOLS.includes(name)) throw Object.assign(new Error(`No tool ${name}`), { code: -32602, data: { name } });
  if (name === "fail") return { ...text("It failed"), isError: true };
  if (name === "count") return text(hanging);
  if (name === "touch") await announce();
  if (name === "work" || name === "hang") {
    await notify({ method: "notifications/progress", params: { progressToken: _meta.progressToken, progress: 1 } });
  }
  if (name === "work") await notify({ method: "notifications/message", params: { level: "error", data: "loud" } });
  if (name === "hang") {
    hanging++;
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    hanging--;
  }
  return text(name);
}

const announcer = (server) => () =>
  Promise.all([server.sendToolListChanged(), server.sendResourceUpdated({ uri: URI })]);

/** Asks in two rounds. Over HTTP, changes are announced by the handler and not by one of its servers. */
export async function statelessServer(announce) {
  const { inputRequired, Server } = await import("@modelcontextprotocol/server");
  const server = new Server(INFO, OPTIONS);
  for (const [method, result] of Object.entries(RESULTS)) server.setRequestHandler(method, () => result);
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => {
    if (params.name !== "interview") return act(params.name, mcpReq, announce ?? announcer(server));
    const { word, sample, roots } = mcpReq.inputResponses ?? {};
    if (sample) return report(mcpReq.requestState(), sample, roots);
    const elicitation = { method: "elicitation/create", params: form(params.arguments.topic) };
    if (!word) return inputRequired({ inputRequests: { word: elicitation } });
    return inputRequired({
      inputRequests: {
        sample: { method: "sampling/createMessage", params: SAMPLING },
        roots: { method: "roots/list" },
      },
      requestState: word.content.word,
    });
  });
  return server;
}

export async function handshakeServer() {
  const { Server } = await import("@modelcontextprotocol/sdk/server/index.js");
  const server = new Server(INFO, OPTIONS);
  server.fallbackRequestHandler = async ({ method, params }, extra) => {
    if (method in RESULTS) return RESULTS[method];
    if (method !== "tools/call") throw Object.assign(new Error("Method not found"), { code: -32601 });
    if (params.name !== "interview") {
      return act(params.name, { ...extra, notify: extra.sendNotification }, announcer(server));
    }
    const related = { relatedRequestId: extra.requestId };
    const { content } = await server.elicitInput(form(params.arguments.topic), related);
    const answers = await Promise.all([server.createMessage(SAMPLING, related), server.listRoots(undefined, related)]);
    return report(content.word, ...answers);
  };
  return server;
}
