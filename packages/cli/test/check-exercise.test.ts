import { split } from "shlex";
import { describe, expect, test } from "vitest";
import { check, cli, messagesIn, onFastClock, read, stdio } from "./checking.js";
import { collector, execute, NEW, OLD } from "./helpers.js";
import { scriptedHandler, serve } from "./servers/index.js";
import { ADD, refuse } from "./servers/script.mjs";

const READ_ONLY = "{ ...ADD, annotations: { readOnlyHint: true } }";
/** A server of these tools, which answers a call of a listed one with `answer`. */
const withTools = (version: string, tools: string, answer = "yes", more = "") =>
  stdio(
    version,
    `{ tools: ${tools}, "tools/call": (params, yes) => params.name.includes("no-such") ? refuse(-32602) : (${answer}), ${more} }`,
  );
const exercise = (...args: string[]) => check("--exercise", "--out", "run.jsonl", ...args);
const sent = (method: string) =>
  messagesIn("run.jsonl")
    .filter((message) => message.method === method)
    .map(({ params }) => params);
const notify = (method: string, params: string) =>
  `console.log(JSON.stringify({ jsonrpc: "2.0", method: "notifications/${method}", params: ${params} }))`;

describe.each([OLD, NEW])("in %s", (version) => {
  test("only the tools that are read-only and not open-world are called, and only with the flag", async () => {
    const hints = {
      yes: { readOnlyHint: true },
      closed: { readOnlyHint: true, openWorldHint: false },
      open: { readOnlyHint: true, openWorldHint: true },
      writes: { readOnlyHint: false },
      silent: {},
    };
    const tools = Object.entries(hints).map(([name, annotations]) => ({ ...ADD, name, annotations }));
    const server = withTools(version, JSON.stringify(tools));
    const { status, found, stderr } = await exercise(...server);
    expect([status, found]).toEqual([0, []]);
    expect(sent("tools/call").map(({ name }) => name)).toEqual(["yes", "closed", "mcp-schema-no-such-tool"]);
    expect(stderr).toMatch(/called 2 tools\n.*Not tried: 3 tools not marked read-only/);
    const first = read("run.jsonl");
    await exercise(...server);
    expect(read("run.jsonl")).toBe(first);
    await check("--out", "run.jsonl", ...server);
    expect(sent("tools/call")).toEqual([]);
  });

  test("a finding gives the --call that finds it again", async () => {
    const tool = `{ ...${READ_ONLY}, inputSchema: { type: "object", properties: { q: { default: "it's $(a) \`b\`" } } } }`;
    const server = withTools(version, `[${tool}]`);
    const { status, found, findings } = await exercise(...server);
    expect([status, found]).toEqual([1, ["must tool-output-matches-schema /result/structuredContent/sum"]]);
    const [, ...words] = split(/reproduce it with (--call .*)$/.exec(findings[0].message)[1]);
    expect([words, (await check("--call", ...words, ...server)).found]).toEqual([
      ['add={"q":"it\\u0027s $(a) `b`"}'],
      found,
    ]);
  });

  test.each(["refuse(-32603)", "{ result: { ...yes.result, structuredContent: undefined, isError: true } }"])(
    "a tool that answers %s is counted",
    async (answer) => {
      const { status, found, stderr } = await exercise(...withTools(version, `[${READ_ONLY}]`, answer));
      expect([status, found, stderr]).toEqual([0, [], expect.stringContaining("called 1 tool (1 failed)")]);
    },
  );

  test.each([["--exercise"], ["--call", 'add={"a":1}']])("%s asks for progress and logs", async (...flag) => {
    const progress = notify("progress", "{ progressToken: params._meta.progressToken, progress: 1 }");
    const more = 'capabilities: { tools: {}, logging: {} }, "logging/setLevel": () => ({ result: {} })';
    const answer = `${progress}, ${progress}, ${notify("message", '{ level: "debug", data: 1 }')}, yes`;
    const { found } = await check("--out", "run.jsonl", ...flag, ...withTools(version, `[${READ_ONLY}]`, answer, more));
    expect(found).toEqual(["must progress-increases /params/progress"]);
    expect(read("run.jsonl")).toMatch(/(logLevel|"params":{"level)":"debug"/);
  });
});

describe.each([["--exercise"], ["--call", 'add={"a":1}']])("with %s, a form is checked and declined", (...flag) => {
  const form = { message: "See https://a.example", requestedSchema: { type: "object", properties: {} } };
  const question = { method: "elicitation/create", params: form };

  test("as a request", async () => {
    const asking = `console.log('${JSON.stringify({ jsonrpc: "2.0", id: "q", ...question })}'), yes`;
    const { status, found } = await check("--out", "run.jsonl", ...flag, ...withTools(OLD, `[${READ_ONLY}]`, asking));
    expect([status, found]).toEqual([0, ["should elicitation-form-has-no-links /params/message"]]);
    expect(messagesIn("run.jsonl")).toContainEqual({ jsonrpc: "2.0", id: "q", result: { action: "decline" } });
  });

  test("in a result", async () => {
    const result = JSON.stringify({ resultType: "input_required", inputRequests: { q: question }, requestState: "s" });
    const asking = `params.inputResponses ? yes : { result: { ...${result}, _meta: yes.result._meta } }`;
    const { status, found } = await check("--out", "run.jsonl", ...flag, ...withTools(NEW, `[${READ_ONLY}]`, asking));
    expect([status, found]).toEqual([
      0,
      ["should elicitation-form-has-no-links /result/inputRequests/q/params/message"],
    ]);
    expect(sent("tools/call")[1]).toMatchObject({ requestState: "s", inputResponses: { q: { action: "decline" } } });
  });
});

test.each(["text", "json", "html"])("a %s report shows nothing of what was read", async (format) => {
  const structuredContent = '{ sum: null, home: "zq7" }';
  const result = `{ content: [{ type: "text", text: "zq7" }], structuredContent: ${structuredContent} }`;
  const late = `"mcp-schema/no-such-method": (_, no) => (${notify("message", '{ level: "info", data: "zq7" }')}, no)`;
  const server = withTools(OLD, `[${READ_ONLY}]`, `{ result: ${result} }`, late);
  const { status, stdout, stderr } = await cli(
    "check",
    "--exercise",
    "--format",
    format,
    "--out",
    "run.jsonl",
    ...server,
  );
  expect([status, stdout]).toEqual([1, expect.stringContaining("tool-output-matches-schema")]);
  expect(stdout + stderr).not.toContain("zq7");
  expect(read("run.jsonl")).toContain("zq7");
});

test.each([
  ["a string for a number", '{ ...yes.result, structuredContent: { sum: "zq7" } }', "got a string (not shown)"],
  ["JSON text for an object", `{ content: [], structuredContent: '{"API_KEY":"abcdefgh","HOME":"zq7"}' }`, "not shown"],
  ["text for a list", '{ ...yes.result, content: "zq7" }', "expected list"],
  ["a wrong word of the protocol", '{ ...yes.result, content: [{ type: "txt", text: "zq7" }] }', 'got "txt"'],
])("a finding about %s quotes no contents", async (_name, result, words) => {
  const { stdout } = await cli("check", "--exercise", ...withTools(OLD, `[${READ_ONLY}]`, `{ result: ${result} }`));
  expect(stdout).toContain(words);
  expect(stdout).not.toContain("zq7");
});

test("what a server gives for an unknown name is not shown", async () => {
  const server = stdio(OLD, '{ "tools/call": () => ({ result: { content: [{ type: "text", text: "zq7" }] } }) }');
  const { stdout } = await cli("check", "--exercise", ...server);
  expect(stdout).toContain("probe for an unknown tool");
  expect(stdout).not.toContain("zq7");
});

test("the --call in a text report is whole, however long its arguments and odd its name", async () => {
  const [name, given] = ["a=b; c", { q: "ab ".repeat(300), password: "it's" }];
  const tool = { ...ADD, name, annotations: { readOnlyHint: true }, inputSchema: { type: "object", default: given } };
  const server = withTools(OLD, JSON.stringify([tool]));
  const words = split(/--call .*/.exec((await cli("check", "--exercise", ...server)).stdout)[0]);
  expect(words).toEqual(["--call", expect.stringContaining(given.q)]);
  expect((await check(...words, ...server)).found).toContain(
    "must tool-output-matches-schema /result/structuredContent/sum",
  );
});

describe("on a server of both revisions, --call", () => {
  const faultyInOlder = `params._meta["io.modelcontextprotocol/protocolVersion"] ? yes : { result: { content: [] } }`;
  const onlyInOlder = `"tools/list": ({ _meta }, { result }) => ({ result: { ...result, tools: _meta ? [] : result.tools } })`;

  test.each([
    ["repeats a read-only tool in the older one", READ_ONLY, "", 2, ["must tool-output-present /result"]],
    ["calls any other tool once", "ADD", "", 1, []],
    ["calls a tool that only the older one lists", "ADD", onlyInOlder, 1, ["must tool-output-present /result"]],
  ])("%s", async (_name, tool, more, count, expected) => {
    const server = withTools("first", `[${tool}]`, faultyInOlder, more);
    const { found, stderr } = await check("--out", "run.jsonl", "--call", 'add={"a":1}', ...server);
    expect([found, sent("tools/call").length]).toEqual([expected, count]);
    expect(stderr).not.toContain("lists no tool");
  });
});

test.each([["--exercise"], ["--call", 'add={"a":1}']])("a list saved with %s compares without it", async (...flag) => {
  const server = withTools(
    OLD,
    `[${READ_ONLY}]`,
    "yes",
    `initialize: ({ capabilities }, yes) => ((globalThis.elicits = capabilities.elicitation), yes),
      "tools/list": () => ({ result: { tools: globalThis.elicits ? [ADD, { ...ADD, name: "ask" }] : [ADD] } })`,
  );
  await check(...flag, "--save", "eliciting.json", ...server);
  const { status, stderr } = await check("--against", "eliciting.json", ...server);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/listed 2 tools.*0 changes/s)]);
});

describe("resources and prompts", () => {
  const offering = (version: string, overrides = "") =>
    stdio(
      version,
      `((base = ${version === NEW} ? { resultType: "complete", ttlMs: 0, cacheScope: "private" } : {}) => ({
        capabilities: { resources: {}, prompts: {} },
        "resources/list": () => ({ result: { ...base, resources: Array.from({ length: 100 }, (_, n) => ({ name: "r", uri: "a:" + n })) } }),
        "resources/templates/list": () => ({ result: { ...base, resourceTemplates: [{ name: "t", uriTemplate: "b:{id}" }] } }),
        "prompts/list": () => ({ result: { ...base, prompts: [{ name: "plain" }, { name: "p", arguments: [{ name: "x", required: true }] }] } }),
        "resources/read": ({ uri }) => uri.startsWith("a:") ? { result: { ...base, contents: [{ uri, text: "" }] } } : refuse(-32602),
        "prompts/get": ({ name }) => name === "plain" ? { result: { resultType: base.resultType, messages: [] } } : refuse(-32602),
        ${overrides}
      }))()`,
    );
  const anonymous = ["--off", "server-info-present"];

  test.each([OLD, NEW])("are sampled in %s, and a refusal of what was made up is counted", async (version) => {
    const { found, stderr } = await exercise(...anonymous, ...offering(version));
    expect(found).toEqual([]);
    expect(stderr).toMatch(/read 21 resources \(1 failed\); got 2 prompts \(1 failed\)\n.*80 resources outside/);
    expect(sent("resources/read").map(({ uri }) => uri)).toEqual(expect.arrayContaining(["a:0", "a:99", "b:1"]));
  });

  test.each([
    ["is absent leaves nothing unchecked", "refuse(-32601)", 0],
    ["fails is left out", "refuse(-32603)", 2],
  ])("a list of templates that %s", async (_name, answer, expected) => {
    const server = offering(OLD, `"resources/templates/list": () => ${answer}`);
    expect((await exercise("--off", "list-succeeds", ...server)).status).toBe(expected);
  });

  test.each([
    [
      OLD,
      '"resources/read": () => refuse(-32603)',
      ["should listed-resource-served", "should unknown-resource-refused"],
    ],
    [NEW, '"resources/read": () => refuse(-32603)', ["should listed-resource-served", "must unknown-resource-refused"]],
    [OLD, '"prompts/get": () => refuse(-32603)', ["should listed-prompt-served", "should bad-prompt-request-rejected"]],
    [OLD, 'capabilities: { logging: {} }, "logging/setLevel": () => refuse(-32602)', ["should log-level-accepted"]],
    [OLD, "capabilities: { tools: {} }", ["should unknown-tool-refused"]],
  ])("in %s, with %s", async (version, overrides, expected) => {
    const { findings } = await exercise(...anonymous, ...offering(version, overrides));
    expect([...new Set(findings.map(({ level, rule }) => `${level} ${rule}`))]).toEqual(expected);
  });
});

test("silent tools are warned of, within a bounded time, and progress is shown", async () => {
  const tools = `Array.from({ length: 300 }, (_, n) => ({ ...${READ_ONLY}, name: "t" + n }))`;
  const io = { stderr: Object.assign(collector(), { isTTY: true }) };
  const args = ["check", "--exercise", "--timeout", "20", ...withTools(OLD, tools, "undefined")];
  const { status, stdout, stderr } = await onFastClock(() => execute(args, "", io));
  expect([status, stdout]).toEqual([0, expect.stringContaining("request-answered (should")]);
  expect(stdout).toMatch(
    /called 2 tools \(2 failed\)\nNot tried: 100 tools outside the sample; 198 tools past the limit of 30 s/,
  );
  expect(stderr).toContain("1 request of the exercise");
});

test("a slow exercise notes its progress in a log", async () => {
  const { stderr } = await exercise(...withTools(OLD, `[${READ_ONLY}]`, "undefined"));
  expect(stderr).toContain("the exercise has made 1 of 2 requests");
});

test("a tool that ends the server is an error, with its call", async () => {
  const { status, findings } = await exercise(...withTools(OLD, `[${READ_ONLY}]`, "process.exit(3)"));
  expect([status, findings]).toMatchObject([1, [{ message: expect.stringMatching(/status 3.*--call add='/) }]]);
});

describe("over HTTP", () => {
  const tools = ["a", "b"].map((name) => ({ ...ADD, name, annotations: { readOnlyHint: true } }));
  const sound = scriptedHandler(OLD, {
    tools,
    "tools/call": ({ name }, yes) => (name.length > 1 ? refuse(-32602) : yes),
  });

  test("a tool that the credentials do not reach makes the status 2, and the others are called", async () => {
    const url = await serve((incoming, reply, message) =>
      message?.params?.name === "a" ? reply.writeHead(403).end() : sound(incoming, reply, message),
    );
    const { status, found, stderr } = await exercise("--url", url);
    expect([status, found, stderr]).toEqual([
      2,
      [],
      expect.stringMatching(/called 2 tools \(1 failed\).*tool "a".*403/s),
    ]);
  });

  test("a result that is not quite JSON is not shown", async () => {
    const url = await serve((incoming, reply, message) =>
      message?.params?.name === "a"
        ? reply.writeHead(200, { "Content-Type": "application/json" }).end('{"result":{"a":NaN,"b":"zq7"}}')
        : sound(incoming, reply, message),
    );
    const { status, stdout } = await cli("check", "--exercise", "--url", url);
    expect([status, stdout]).toEqual([1, expect.stringContaining("no valid answer; reproduce it with --call a=")]);
    expect(stdout).not.toContain("zq7");
  });

  test("progress that its answer overtakes on another stream is no fault", async () => {
    let resolve = (_reply) => {};
    const opened = new Promise((open) => {
      resolve = open;
    });
    const url = await serve(async (incoming, reply, message) => {
      if (incoming.method === "GET") {
        reply.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
        return resolve(reply);
      }
      if (message?.params?.name === "b") {
        const params = { progressToken: "progress-1", progress: 1 };
        (await opened).write(
          `data: ${JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params })}\n\n`,
        );
      }
      sound(incoming, reply, message);
    });
    expect([(await exercise("--url", url)).found, sent("notifications/progress").length]).toEqual([[], 1]);
  });
});
