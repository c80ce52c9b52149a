import { setMaxListeners } from "node:events";
import { PassThrough } from "node:stream";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { expect, onTestFinished, vi } from "vitest";
import { execute, NEW, OLD } from "../../helpers.js";
import { PATIENT } from "../../processes.js";
import { URI } from "./server.mjs";

// The client's transport adds a listener for each message that waits.
setMaxListeners(0);

/** `target` is `--url` and an address, `--` and a command, or `proxy` and its arguments to run that in this process. */
function transportTo(target: string[]) {
  const [kind, address, ...args] = target;
  if (kind === "--url") return new StreamableHTTPClientTransport(new URL(address));
  if (kind === "--") return new StdioClientTransport({ command: address, args, stderr: "ignore" });
  const io = { stdin: new PassThrough(), stdout: new PassThrough() };
  const ended = execute(target, "", io);
  // Both sides frame messages alike, and only the server's transport takes streams.
  const transport = new StdioServerTransport(io.stdout, io.stdin);
  const close = transport.close.bind(transport);
  transport.close = async () => {
    io.stdin.end();
    await ended;
    await close();
  };
  return transport;
}

/** The official client, held to one revision. */
export async function connect(revision: string, target: string[]) {
  const client = new Client(
    { name: "host", version: "1" },
    {
      capabilities: { elicitation: { form: {} }, sampling: {}, roots: {} },
      ...(revision === NEW && { versionNegotiation: { mode: { pin: NEW } } }),
    },
  );
  const heard = [];
  client.setRequestHandler("elicitation/create", ({ params }) =>
    "word" in params.requestedSchema.properties
      ? { action: "accept", content: { word: params.message } }
      : { action: "decline" },
  );
  client.setRequestHandler("sampling/createMessage", () => ({
    role: "assistant",
    model: "m",
    content: { type: "text", text: "sampled" },
  }));
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: URI }] }));
  for (const name of ["message", "tools/list_changed", "resources/updated"]) {
    client.setNotificationHandler(
      `notifications/${name}`,
      ({ params }) => void heard.push({ name, ...params, _meta: undefined }),
    );
  }
  await client.connect(transportTo(target));
  onTestFinished(() => client.close());

  return {
    client,
    heard,
    call: async (name, args = {}, options?) => (await client.callTool({ name, arguments: args }, options)).content,
    hears: (expected) => vi.waitFor(() => expect(heard).toContainEqual(expect.objectContaining(expected)), PATIENT),
    subscribe: (uri) =>
      revision === OLD
        ? client.subscribeResource({ uri })
        : client.listen({ toolsListChanged: true, resourceSubscriptions: [uri] }),
  };
}

/** Uses all that a server has, and gives what the client's user gets, in a form that is the same in both revisions. */
export async function observe(revision: string, target: string[], { interviews = 1, subscribes = true } = {}) {
  const { client, heard, call, hears, subscribe } = await connect(revision, target);
  const outcomeOf = (name) =>
    client.callTool({ name, arguments: {} }).then(
      ({ content, isError }) => ({ content, isError }),
      ({ code, message, data }) => ({ code, message, data }),
    );
  const { tools } = await client.listTools();
  const topics = Array.from({ length: interviews }, (_, index) => `topic${index}`);
  const seen = {
    server: [client.getServerVersion(), client.getInstructions()],
    capabilities: client.getServerCapabilities(),
    tools,
    prompt: (await client.getPrompt({ name: "greet" })).messages,
    resource: (await client.readResource({ uri: URI })).contents,
    interviews: await Promise.all(topics.map((topic) => call("interview", { topic }))),
    errors: [await outcomeOf("fail"), await outcomeOf("unknown")],
    sloppyForm: await outcomeOf("sloppy_form"),
    progress: [],
  };

  if (revision === OLD) await client.setLoggingLevel("error");
  const _meta = revision === NEW ? { "io.modelcontextprotocol/logLevel": "error" } : {};
  await client.callTool({ name: "work", _meta }, { onprogress() {} });
  await hears({ name: "message" });

  // The client drops progress that comes in one chunk with the result, so it is taken from a call that hangs.
  const cancellation = new AbortController();
  const onprogress = ({ progress }) => seen.progress.push(progress) && cancellation.abort();
  await expect(call("hang", {}, { signal: cancellation.signal, onprogress })).rejects.toThrow();
  await vi.waitFor(async () => expect((await call("count"))[0].text).toBe("0"), PATIENT);

  if (subscribes) {
    await subscribe(URI);
    await call("touch");
    await hears({ name: "tools/list_changed" });
    await hears({ name: "resources/updated" });
  }
  await client.close();
  return { ...seen, heard: heard.sort((a, b) => a.name.localeCompare(b.name)) };
}
