import { checkPortability } from "@mcp-schema/tools";
import { describe, expect, test, vi } from "vitest";
import { execute, meta, NEW, notification, OLD, request, tool } from "../helpers.js";
import { refuse } from "../servers/script.mjs";
import { fakeServer, pause, useFastClock } from "./fake-stdio.js";
import { opened, PAIRS, PIPELINE, start } from "./host.js";

vi.mock("../../src/connection/stdio.js", () => import("./fake-stdio.js"));
useFastClock();

const EDIT = {
  name: "tree.edit",
  inputSchema: {
    type: "object",
    properties: { id: { type: "string" }, height: { type: "integer", minimum: 1 }, changes: { type: "object" } },
    required: ["id"],
  },
};

/** Lists `server.pages`, and answers a call with its name and arguments. */
function echoServer(version, pages, overrides = {}) {
  const common = version === NEW ? { resultType: "complete" } : {};
  const server = fakeServer(version, {
    "tools/list"({ cursor = "0" }, { result }) {
      const next = Number(cursor) + 1;
      return {
        result: {
          ...result,
          tools: server.pages[cursor],
          nextCursor: next < server.pages.length ? `${next}` : undefined,
        },
      };
    },
    "tools/call": ({ name, arguments: args }) => ({
      result: { ...common, content: [], structuredContent: { name, args } },
    }),
    ...overrides,
  });
  return Object.assign(server, { pages });
}

async function connect(revision, server, ...options) {
  const host = await opened(revision, server, ...options);
  let id = 0;
  const ask = (method, params) => host.request(revision, ++id, method, params);
  return Object.assign(host, {
    call: (name, args, more) => ask("tools/call", { name, arguments: args, ...more }),
    echo: async (name, args) => (await host.call(name, args)).result.structuredContent,
    async list(cursor?) {
      const { tools, nextCursor } = (await ask("tools/list", { cursor })).result;
      return [tools, ...(nextCursor ? await host.list(nextCursor) : [])];
    },
  });
}

describe.each(PAIRS)("--host, for a %s host and a %s server", (revision, version) => {
  const adapting = (server, ...options) => connect(revision, server, "--host", "openai-strict", ...options);
  const written = { id: "a", height: null, changes: null };

  test("every page is adapted, and names that would collide across pages stay apart", async () => {
    const host = await adapting(echoServer(version, [[EDIT], [tool("other")], [tool("tree_edit")]]));
    const pages = await host.list();
    const tools = pages.flat();
    expect([pages.length, checkPortability(tools, { hosts: ["openai-strict"] })]).toEqual([3, []]);
    expect(await host.echo(tools[0].name, written)).toEqual({ name: "tree.edit", args: { id: "a" } });
    expect(await host.echo(tools[2].name, {})).toEqual({ name: "tree_edit", args: {} });
    expect([await host.end(), host.others]).toEqual([0, []]);
    expect(host.stderr).toMatch(/adapted \d of 3 tools for openai-strict/);
  });

  test("a host that remembers the tools from an earlier run need not list them", async () => {
    const pages = [[tool("other")], [EDIT]];
    const [, [{ name }]] = await (await adapting(echoServer(version, pages))).list();
    const host = await adapting(echoServer(version, pages));
    expect(await host.echo(name, written)).toEqual({ name: "tree.edit", args: { id: "a" } });
  });

  test("a call that the server's schema refuses is a tool error, and the server never sees it", async () => {
    const server = echoServer(version, [[EDIT]]);
    const host = await adapting(server);
    const [[{ name }]] = await host.list();
    const { result } = await host.call(name, { ...written, height: 0 });
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("/height") }] });
    expect([result.resultType, server.calls()]).toEqual([revision === NEW ? "complete" : undefined, []]);
  });

  test("a changed list is followed, whether or not the host lists again", async () => {
    const server = echoServer(version, [[{ ...EDIT, name: "edit" }]]);
    const host = await adapting(server);
    await host.list();
    const properties = { ...EDIT.inputSchema.properties, height: { type: "integer" } };
    server.pages = [[{ name: "edit", inputSchema: { ...EDIT.inputSchema, properties } }]];
    expect((await host.echo("edit", { ...written, height: 0 })).args).toEqual({ id: "a", height: 0 });
    server.pages = [[EDIT]];
    const [[{ name }]] = await host.list();
    expect((await host.echo(name, written)).name).toBe("tree.edit");
  });

  test("a call that asks a question is mapped in each of its rounds", async () => {
    const question = { method: "roots/list" };
    const server = echoServer(version, [[EDIT]], {
      "tools/call": ({ inputResponses }) =>
        version === OLD
          ? void server.write({ id: "q", ...question })
          : {
              result: inputResponses
                ? { resultType: "complete", content: [] }
                : { resultType: "input_required", inputRequests: { q: question } },
            },
    });
    const _meta = { ...meta()._meta, "io.modelcontextprotocol/clientCapabilities": { roots: {} } };
    const host = start(["--host", "openai-strict", ...server.args]);
    if (revision === OLD) await host.open(OLD);
    const ask = (id, method, params) =>
      host.request(revision, id, method, { ...params, ...(revision === NEW && { _meta }) });
    const call = { name: (await ask(1, "tools/list", {})).result.tools[0].name, arguments: written };
    let answer = ask(2, "tools/call", call);
    await pause(500);
    if (revision === OLD) host.send({ jsonrpc: "2.0", id: host.others[0].id, result: { roots: [] } });
    else {
      const { inputRequests, requestState } = (await answer).result;
      answer = ask(3, "tools/call", {
        ...call,
        requestState,
        inputResponses: { [Object.keys(inputRequests)[0]]: { roots: [] } },
      });
    }
    await pause(500);
    if (version === OLD) server.write({ id: server.calls()[0].id, result: { content: [] } });
    expect((await answer).result.content).toEqual([]);
    const mapped = { params: { name: "tree.edit", arguments: { id: "a" } } };
    expect(server.calls()).toMatchObject(version === NEW ? [mapped, mapped] : [mapped]);
    expect(server.calls().at(-1).params.arguments).toEqual({ id: "a" });
  });
});

describe("--host", () => {
  test.each([
    [["anthropic-strict"], "Use --host anthropic."],
    [["nobody"], "The known hosts are anthropic, openai"],
    [["gemini", "--host", "openai"], "one host"],
  ])("refuses %j", async (names, reason) => {
    expect(await execute(["proxy", "--host", ...names, "--", "server"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
  });

  test("an unknown tool is the server's to refuse, and a bad one does not cost the list", async () => {
    const host = await connect(
      OLD,
      echoServer(OLD, [[{ name: "bad", inputSchema: { type: 5 } }, null]]),
      "--host",
      "gemini",
    );
    expect((await host.list())[0]).toMatchObject([{ name: "bad" }, null]);
    expect(await host.echo("hidden", { a: null })).toEqual({ name: "hidden", args: { a: null } });
  });

  test("a call that cannot be mapped, since the listing fails, gets that error", async () => {
    const server = echoServer(OLD, [], { "tools/list": () => refuse(-32603) });
    const host = await connect(OLD, server, "--host", "gemini");
    expect([(await host.call("edit", {})).error.code, server.calls()]).toEqual([-32603, []]);
  });

  test("a list whose cursor never changes ends", async () => {
    const server = echoServer(OLD, [], { "tools/list": () => ({ result: { tools: [tool("a")], nextCursor: "" } }) });
    expect(await (await connect(OLD, server, "--host", "gemini")).echo("a", {})).toEqual({ name: "a", args: {} });
  });

  test("a call that is cancelled while the tools are listed never runs", async () => {
    const server = echoServer(OLD, [[tool("a")]]);
    const host = await connect(OLD, server, "--host", "gemini");
    server.run.ready = pause(1000);
    host.send(request("first", "tools/call", { name: "a" }));
    host.send(notification("notifications/cancelled", { requestId: "first" }));
    await host.echo("a", {});
    expect([server.calls().length, await host.end(), host.others]).toEqual([1, 0, []]);
  });

  test("a call that waits for the listing is answered when the server dies", async () => {
    const server = echoServer(OLD, [], { "tools/list": () => void server.exit(1) });
    const host = await connect(OLD, server, "--host", "gemini");
    expect([(await host.call("a", {})).error.message, await host.ended]).toEqual([
      "the server exited with status 1",
      1,
    ]);
  });
});

describe("--repair", () => {
  const sloppy = { id: "a", height: "3", changes: '{"leaves":true}' };
  const mended = { id: "a", height: 3, changes: { leaves: true } };

  test.each(PAIRS)("mends the arguments of a %s host for a %s server, and says so", async (revision, version) => {
    const host = await connect(revision, echoServer(version, [[tool("other")], [EDIT]]), "--repair");
    expect((await host.echo("tree.edit", sloppy)).args).toEqual(mended);
    expect(host.stderr).toContain("mended /params/arguments/changes");
  });

  test("keeps the order of a pipeline's calls, which come before the list is known", async () => {
    const server = echoServer(OLD, [[EDIT]]);
    const host = start(["--repair", ...server.args]);
    host.stdin.write(PIPELINE);
    for (const id of ["a", "b"])
      host.send(request(id, "tools/call", { name: "tree.edit", arguments: { ...sloppy, id } }));
    expect(await host.end()).toBe(0);
    expect(server.calls().map(({ params }) => params.arguments)).toEqual([mended, { ...mended, id: "b" }]);
  });

  test("leaves to the server what it cannot mend or judge", async () => {
    const unusable = { name: "odd", inputSchema: { type: "object", properties: { a: { $ref: "#/nowhere" } } } };
    const host = await connect(OLD, echoServer(OLD, [[EDIT, unusable]]), "--repair");
    for (const name of ["tree.edit", "odd", "hidden"]) {
      expect(await host.echo(name, { height: "tall" })).toEqual({ name, args: { height: "tall" } });
    }
  });

  test("works together with --host", async () => {
    const host = await connect(OLD, echoServer(OLD, [[EDIT]]), "--repair", "--host", "anthropic");
    const [[{ name }]] = await host.list();
    expect((await host.echo(name, sloppy)).args).toEqual(mended);
  });
});
