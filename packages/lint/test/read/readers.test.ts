import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isEntry, isProblem } from "../../src/read/formats/item.js";
import { TrafficReader } from "../../src/read/formats/traffic.js";
import { LineSplitter } from "../../src/read/text/lines.js";
import { locate } from "../../src/read/text/source.js";
import { har, harEntry, sse } from "./formats.js";
import { handshake, jsonl, notification, request, response } from "./lines.js";

const json = JSON.stringify;
const [INIT, WELCOME, READY] = handshake().map((line) => line.message);
const PING = { jsonrpc: "2.0", id: 1, method: "ping" };
const PONG = response(1, {});

function read(input: string | string[] | Buffer) {
  const reader = new TrafficReader();
  const splitter = new LineSplitter();
  const bytes = Buffer.from(Array.isArray(input) ? input.join("\n") : input);
  const lines = [...splitter.push(bytes), ...splitter.end()];
  const items = [...lines.flatMap((line) => [...reader.push(line)]), ...reader.end()];
  const entries = items.filter(isEntry);
  const nameOf = (message) => (typeof message === "string" ? json(message) : (message.method ?? `#${message.id}`));
  return {
    items,
    entries,
    envelopes: entries.map(({ envelope, message }) => ({
      ...envelope,
      message,
      headers: envelope?.headers && { ...envelope.headers },
    })),
    messages: entries.map(
      ({ source, envelope, message }) => `${source.line} ${envelope?.from ?? "?"} ${nameOf(message)}`,
    ),
    order: entries.map(({ message }) => nameOf(message)),
    connections: entries.map(({ connection }) => connection),
    problems: items.filter(isProblem).map(({ source, rule }) => `${source.line} ${rule}`),
    gaps: items.flatMap((item) => item.gap ?? []),
    notes: items.flatMap((item) => item.note ?? []),
    whyNothing: reader.whyNothing,
  };
}

const placeOf = (entry, pointer) => locate(entry.source, [pointer]).map(({ line, column }) => [line, column])[0];

describe("a Claude Desktop log", () => {
  const own = (text: string, name = "kiln") => `2026-01-02T03:04:05.678Z [${name}] [info] ${text}`;
  const shared = (text: string, name: string) => `2026-01-02T03:04:05.678Z [info] [${name}] ${text}`;
  const sent = (message) => `Message from client: ${json(message)}`;

  test.each(['{"level":30,"msg":"up"}', "\0\0\0\0"])("may start with %j", (first) => {
    expect(read([first, own(sent(PING))])).toMatchObject({ messages: ["2 client ping"], problems: [] });
  });

  test("blames no peer for the encoding that it was saved in", () => {
    const log = [own(sent(PING), "café"), own(sent({ ...PING, id: "é" }), "café")].join("\n");
    expect(read(Buffer.from(log, "latin1"))).toMatchObject({
      messages: ["1 client ping"],
      problems: ["2 message-cut"],
    });
  });

  test.each([
    ["UTF-16", Buffer.from(`\ufeff記録\n${own(sent(PING))}`, "utf16le")],
    ["UTF-16 with no mark", Buffer.from(`\n${own(sent(PING))}`, "utf16le")],
    ["gzip", gzipSync(`${own(sent(PING))}\n`)],
  ])("as %s is refused for that", (_name, bytes) => {
    expect(read(bytes).whyNothing).toContain("UTF-16 or compressed");
  });

  test("has a connection for each server and each start", () => {
    const log = [
      shared(sent(INIT), "a [dev]"),
      shared(sent(INIT), "b"),
      shared(sent(INIT), "a [dev]"),
      own("Initializing server... { metadata: undefined }", "b"),
      own(sent(PING), "b"),
    ];
    expect(read(log).connections).toEqual(["a [dev]", "b", "a [dev] #2", "b #2"]);
  });

  test("is not misled by what a server echoes to its standard error, and says that it passed that over", () => {
    const { messages, notes } = read([json(PING).replace("{", "[proxy] {"), own(sent(PING)), json(PONG)]);
    expect(messages).toEqual(["2 client ping"]);
    expect(notes).toEqual([expect.stringMatching(/2 places, first on line 1/)]);
  });

  test.each([
    ["inside a string, which leaves valid JSON", json(response(7, { text: "a[90 chars truncated]z" })), { id: 7 }],
    ["across values", '{"result":{"a":"b...[90 chars truncated]...]},"jsonrpc":"2.0","id":"x"}', { id: "x" }],
    ["in a request", '{"jsonrpc":"2.0","id":3,"method":"roots/list","par', { id: 3, method: "roots/list" }],
    ["inside its id", '{"jsonrpc":"2.0","method":"roots/list","id":3', {}],
    ["to its method and id", 'method="roots/list" id=3 params', {}],
  ])("has a message cut %s", (_name, payload, known) => {
    const found = read([own(sent(INIT)), own(`Message from server: ${payload} { metadata: undefined }`)]);
    expect(found).toMatchObject({ messages: ["1 client initialize"], problems: ["2 message-cut"] });
    expect(found.gaps).toEqual([{ from: "server", connection: "kiln", ...known }]);
  });

  test.each([
    ["Listening on port 8080 of this machine", '"Listening "'],
    ["undefined", '"undefined"'],
    ["2026-01-02 INFO ready", '"…"'],
    ["[2026-01-02] ready", '"…"'],
    ["{", '"…"'],
    ["", '"…"'],
  ])("shows that the host could not parse %j", (output, shown) => {
    let complaint = "";
    try {
      JSON.parse(output);
    } catch (error) {
      complaint = error.message;
    }
    const line = `2026-01-02T03:04:05.678Z [kiln] [error] ${complaint} {`;
    expect(read([own(sent(INIT)), line]).messages[1]).toBe(`2 server ${shown}`);
  });

  test("has lines behind a server's unfinished one", () => {
    const { messages, connections } = read([own(sent(INIT)), `[kiln] warming {up}...${own(sent(PING))}`]);
    expect([messages[1], connections[1]]).toEqual(["2 client ping", "kiln"]);
  });

  test("may have the no-break spaces of a web page", () => {
    expect(read([own(sent(INIT)), own(sent(PING)).replaceAll(" ", "\u00a0")]).order).toEqual(["initialize", "ping"]);
  });

  test("blames no peer for what copying did to a line", () => {
    const log = [
      `\`${own(sent(INIT))}\``,
      `${own(sent(READY))} { metadata: undefined } ${own(sent(PING))}`,
      own(sent(PING).replace("1", "REDACTED")),
    ];
    expect(read(log)).toMatchObject({
      order: ["initialize", "notifications/initialized"],
      problems: ["3 message-cut"],
      notes: [expect.stringContaining("line 2")],
    });
  });

  test("may be quoted in a report that has more messages in blocks of JSON", () => {
    const input = ["```", own(sent(PING)), json(READY), "```", "It answers", "```json", json(PONG, null, 2), "```"];
    expect(read(input).messages).toEqual(["2 client ping", "7 ? #1"]);
  });

  test("does not know how a connection ended if a handshake follows with no start", () => {
    expect(read([own(sent(INIT)), own(sent(INIT))]).gaps).toEqual([{ connection: "kiln" }]);
    expect(read([own(sent(INIT)), own("Initializing server..."), own(sent(INIT))]).gaps).toEqual([]);
  });
});

describe("a VS Code log", () => {
  const line = (text: string, level = "debug") => `2026-01-02 03:04:05.678 [${level}] ${text}`;

  test("starts a connection with the server, and not with its extension host", () => {
    const ping = line(`[editor -> server] ${json(PING)}`, "info");
    const log = [
      ping,
      line("Starting server from LocalProcess extension host"),
      ping,
      line("Starting server kiln"),
      ping,
    ];
    expect(read(log).connections).toEqual(["", "", "#2"]);
  });

  test("quotes standard output, but a blank line and standard error are harmless", () => {
    const log = [
      `[server -> editor] ${json(PONG)}`,
      line('Failed to parse message: "\\n"', "warning"),
      line(`[server stderr] [editor -> server] ${json(PING)}`, "warning"),
      line('Failed to parse message: "Ready \\"now\\"\\r\\n"', "warning"),
    ];
    expect(read(log).messages).toEqual(["1 server #1", '4 server "Ready \\"now\\""']);
  });
});

describe("an event stream", () => {
  test("gives only its message events, whatever their spacing, and needs no last blank line", () => {
    const stream = ["event: endpoint", "data: /post", "", "id: 1", "data:", "", ": hi", "event: ping", "data: {}", ""];
    expect(read([...stream, "retry: 5", `data:${json(PONG)}`]).messages).toEqual(["12 server #1"]);
  });

  test("keeps lines and columns over several data lines", () => {
    const [entry] = read([
      "event: message",
      "data: {",
      'data:   "jsonrpc": "2.0", "result": {},',
      'data:   "id": 1 }',
    ]).entries;
    expect(placeOf(entry, "/id")).toEqual([4, 15]);
  });

  test("names the blank line that two events lack", () => {
    const [, fault] = read([sse(PONG), `data: ${json(PONG)}`, `data: ${json(PONG)}`]).items;
    expect(fault).toMatchObject({ rule: "json", message: expect.stringContaining("blank line") });
  });

  test("has a fault where a message event is not JSON", () => {
    expect(read(`${sse(PONG)}event: message\ndata: oops\n\n`).problems).toEqual(["5 json"]);
  });
});

test("a body that a HAR has the size of, but not the text, is a cut message", () => {
  const [unanswered, unasked] = [0, 1].map((time) => harEntry({ sent: PING, received: PONG, time }));
  unanswered.response.content = { text: "", size: 40 };
  Object.assign(unasked.request, { postData: undefined, bodySize: 40 });
  const { order, problems, gaps } = read(har([unanswered, unasked]));
  expect(order).toEqual(["ping", "#1"]);
  expect(problems).toEqual(Array(2).fill(expect.stringContaining("message-cut")));
  expect(gaps.map(({ from }) => from)).toEqual(["server", "client"]);
});

test("a Markdown list is prose", () => {
  expect(read([`- I send \`${json(PING)}\``, `- and get \`${json(PONG)}\``]).order).toEqual(["ping", "#1"]);
});

describe("curl", () => {
  const URL = "http://127.0.0.1:1/mcp";
  const post = (message, options = "") => `$ curl -i ${URL} ${options} -d '${json(message)}'`;
  const ok = ["HTTP/1.1 200 OK", "Content-Type: application/json", ""];

  test.each([
    ["double quotes", `curl ${URL} --data-raw ${json(json(PING))}`],
    ["an attached value after a cluster", `me@box:~$ curl -sXPOST ${URL} -sd'${json(PING)}' | jq -d .`],
    ["--json", `% curl --json '${json(PING)}' ${URL}`],
    ["Windows' continuation", `C:\\>curl.exe ${URL} ^\n -d ${json(json(PING))}`],
    ["PowerShell's escapes", `PS C:\\> curl.exe ${URL} -d '${json(PING).replaceAll('"', '\\"')}'`],
    ["the second prompt", `$ curl ${URL} \\\n> -d '${json(PING)}'`],
    [
      "a quotation mark in the body",
      `curl ${URL} -d '${json({ ...PING, params: { a: "it's" } }).replace("'", "'\\''")}'`,
    ],
    ["a here-document", `curl ${URL} -d @- <<EOF\n${json(PING, null, 2)}\nEOF`],
    ["a raw request", `POST /mcp HTTP/1.1\nHost: a\n\n${json(PING)}\n`],
  ])("is read with %s", (_name, command) => {
    const { envelopes } = read([command, ...ok, json(PONG)]);
    expect(envelopes).toMatchObject([
      { from: "client", message: PING },
      { from: "server", message: PONG, status: 200 },
    ]);
  });

  const tricky = { ...PING, params: { a: `"x" it's $5 \\ \`!` } };
  const escaped = (marks: RegExp) => json(tricky).replace(marks, "\\$&");

  test.each([
    ["a browser's quotes for bash", `curl '${URL}' --data-raw $'${escaped(/['\\]/g)}'`],
    [
      "a browser's quotes for cmd",
      `curl ^"${URL}^" ^\n --data-raw ${`"${escaped(/["\\]/g)}"`.replace(/["\\{}$!]/g, "^$&")}`,
    ],
    ["escapes between double quotes", `curl ${URL} -d "${escaped(/["\\$`]/g)}"`],
    ["Python's quotes", `curl ${URL} -d '${json(tricky).replace("'", `'"'"'`)}'`],
  ])("gives the body that the shell would with %s", (_name, command) => {
    expect(read(command).envelopes).toMatchObject([{ message: tricky }]);
  });

  test("is read however its quotations are damaged", () => {
    const marks = fc.array(fc.constantFrom("'", '"', "\\", "$", "^", "`", " ", "\n", "a", `'"'"'`), { maxLength: 12 });
    fc.assert(
      fc.property(marks, (rest) => {
        expect(read([post(PING), `curl -d ${rest.join("")}`]).order).toEqual(["ping"]);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  test("says that a body with a variable in it was not read", () => {
    expect(read([`curl ${URL} -d '{"jsonrpc":"2.0","id":'$ID'}'`, ...ok, json(PONG)]).notes).toEqual([
      expect.stringContaining("first on line 1"),
    ]);
  });

  test("is refused with the status of a reply that holds no message", () => {
    expect(read(["HTTP/2 401", "", '{"error":"invalid_token"}']).whyNothing).toContain("HTTP status 401");
  });

  test("is read with the bold headers of a terminal", () => {
    const { envelopes } = read([post(PING), ok[0], "\x1b[1mContent-Type\x1b[0m: application/json", "", json(PONG)]);
    expect(envelopes[1].headers).toEqual({ "content-type": "application/json" });
  });

  test("keeps the lines of an indented body", () => {
    const [entry] = read([`curl ${URL} \\`, `  -d '${json(PING, null, 2)}'`]).entries;
    expect(placeOf(entry, "/method")).toEqual([5, 13]);
  });

  test.each([
    ["--json", "--json BODY", { accept: "application/json", "content-type": "application/json" }],
    ["--json=", "--json=BODY", { accept: "application/json", "content-type": "application/json" }],
    ["--json and a header", "-H 'Accept: a/b' --json BODY", { accept: "a/b", "content-type": "application/json" }],
    ...["-d", "--data", "--data-raw", "--data-binary", "--data-ascii"].map((option) => [option, `${option} BODY`, {}]),
    ["--header", "--header 'Content-Type: a/b' -d BODY", { "content-type": "a/b" }],
    ["-H in a cluster", "-sH 'Accept: a/b' -d BODY", { accept: "a/b" }],
    ["a value that looks like an option", "-X -H -d BODY", {}],
    ["-u", "-u me:pw -d BODY", { authorization: "me:pw" }],
    ["--user", "--user me:pw -d BODY", { authorization: "me:pw" }],
    ["--oauth2-bearer", "--oauth2-bearer abc -d BODY", { authorization: "abc" }],
    ["-b", "-b a=b -d BODY", { cookie: "a=b" }],
    ["--cookie", "--cookie a=b -d BODY", { cookie: "a=b" }],
  ])("sends the headers of %s", (_name, options, headers) => {
    const defaults = { accept: "*/*", "content-type": "application/x-www-form-urlencoded" };
    expect(read(`curl ${URL} ${options.replace("BODY", `'${json(PING)}'`)}`).envelopes).toEqual([
      { from: "client", message: PING, headers: { ...defaults, ...headers } },
    ]);
  });

  test("sends its default headers, unless -v shows others", () => {
    expect(read(post(PING, "-H 'X-A: 1' -H 'x-a: 2'")).envelopes[0].headers).toMatchObject({
      accept: "*/*",
      "x-a": "1, 2",
    });
    const verbose = [
      post(PING),
      "> POST /mcp HTTP/2\r",
      "> accept: text/html\r",
      "> \r",
      "} [9 bytes data]",
      "< HTTP/2 406 \r",
      "< \r",
    ];
    expect(read(verbose).envelopes).toEqual([
      { from: "client", message: PING, headers: { accept: "text/html" }, replyStatus: 406 },
    ]);
  });

  test.each([
    ["an interim reply", ["HTTP/1.1 100 Continue", ""]],
    ["a redirect", ["HTTP/1.1 307 Temporary Redirect", "location: /mcp/", ""]],
    ["a proxy's tunnel", ["HTTP/1.1 200 Connection established", ""]],
    [
      "the same reply from -v",
      ["< HTTP/1.1 200 OK", "< content-type: application/json", "<", "{ [9 bytes data]", "* Closing"],
    ],
  ])("looks past %s", (_name, first) => {
    const { envelopes } = read([post(PING), ...first, ...ok, json(PONG)]);
    expect(envelopes.map(({ status, replyStatus }) => status ?? replyStatus)).toEqual([undefined, 200]);
  });

  test("finds a body beside the progress meter, and the next command behind it", () => {
    const meter = "\r100    76    0    36  100    40   4128   4587 --:--:-- --:--:-- --:--:--  9500";
    const input = [
      post(PING),
      ...ok,
      `${meter}${json(PONG)}me@box:~$ ${post(READY).slice(2)}`,
      "HTTP/1.1 202 Accepted",
    ];
    expect(read(input).messages).toEqual(["1 client ping", "5 server #1", "5 client notifications/initialized"]);
  });

  test("takes the session id in a variable for the one that was assigned", () => {
    const input = [
      post(INIT),
      "HTTP/2 200",
      "mcp-session-id: s1",
      "",
      sse(WELCOME),
      post(READY, '-H "Mcp-Session-Id: $ID"'),
    ];
    expect(read(input).envelopes[2].headers["mcp-session-id"]).toBe("s1");
  });

  test("takes an error page for a reply with no message, and a body from a file for a gap", () => {
    const refused = read([
      post(PING),
      "HTTP/1.1 401 Unauthorized",
      "content-type: application/json",
      "",
      '{"error":"x"}',
    ]);
    expect(refused.envelopes).toMatchObject([{ replyStatus: 401 }]);
    expect(read([post(PING), "HTTP/1.1 200 OK", "content-type: text/html", "", "<p>"]).problems).toEqual(["1 json"]);
    expect(read([`curl ${URL} -d @ping.json`, ...ok, json(PONG)])).toMatchObject({
      messages: ["5 server #1"],
      gaps: [{ from: "client" }],
    });
  });

  test("is read from separate blocks of a report, and what follows is not its reply", () => {
    const input = ["```sh", post(PING), "```", "gives", "```", ...ok, json(PONG), "```", "```json", json(READY), "```"];
    expect(read(input).messages).toEqual(["2 client ping", "9 server #1", "12 ? notifications/initialized"]);
  });
});

describe("JSON between prose", () => {
  test.each([
    ["after a caption on its line", [`Sent: ${json(PING, null, 2)}`]],
    ["on one line under a caption", ["**Request**", json(PING)]],
    ["in inline code", [`I send \`${json(PING)}\` and wait.`]],
    [
      "in a quotation",
      [
        "They said",
        ...json(PING, null, 2)
          .split("\n")
          .map((line) => `> ${line}`),
      ],
    ],
    ["in a list item", ["1. Send", "   ```json", json(PING, null, 2).replace(/^/gm, "   "), "   ```"]],
    ["without its indentation", ["Sent", json(PING, null, 1).replace(/^ +/gm, "")]],
    ["after an unclosed brace", ["It fails at {", "and so I sent", json(PING, null, 2)]],
    ["as a transcript", ["```", jsonl({ from: "client", message: PING }), "```"]],
    [
      "beside a log without messages",
      ["2026-01-02 03:04:05.678 [info] Connection state: Running", "```", json(PING), "```"],
    ],
  ])("is found %s", (_name, input) => {
    expect(read(input).entries.map(({ message }) => message)).toEqual([PING]);
  });

  test("is no message in a configuration or a shell command", () => {
    const input = [
      "```json",
      '{ "servers": {} }',
      "```",
      "```bash",
      `echo '${json(INIT)}' | node .`,
      json(PONG),
      "```",
    ];
    expect(read(input)).toMatchObject({
      messages: ["6 ? #1"],
      problems: [],
      notes: [expect.stringContaining("line 5")],
    });
  });

  test("is cut where its writer put dots or stopped, and faulty where it is not JSON", () => {
    const block = (text: string) => ["```json", `{ "jsonrpc": "2.0", "id": 1, ${text}`, "```"];
    const input = [...block('"result": { ... } }'), ...block('"result": {'), ...block('"result": {}, }'), json(PING)];
    expect(read(input).problems).toEqual(["2 message-cut", "5 message-cut", "8 json"]);
  });

  test("is not how a server's captured output is read: there, text is a fault", () => {
    expect(read(["Listening", json(PONG)]).problems).toEqual(["1 json"]);
  });
});

describe("an Inspector export", () => {
  const entry = (time: number, origin, message, more = {}) => ({
    timestamp: new Date(time),
    direction: "request",
    origin,
    message,
    ...more,
  });

  test("has each response after what came from its sender meanwhile", () => {
    const progress = notification("notifications/progress", {});
    const entries = [
      entry(0, "client", request(1, "tools/call"), { response: PONG, duration: 50 }),
      entry(10, "client", request(2, "ping"), { response: response(2, {}), duration: 1 }),
      entry(20, "server", progress),
      entry(60, "server", progress),
    ];
    expect(read(json(entries, null, 2)).order).toEqual([
      "tools/call",
      "ping",
      "#2",
      progress.method,
      "#1",
      progress.method,
    ]);
  });

  test("has the answer to a server's question before the result that waited for it, in whichever order it is listed", () => {
    const entries = [
      entry(0, "client", request(1, "tools/call"), { response: PONG, duration: 50 }),
      entry(10, "server", request(2, "roots/list"), { response: response(2, {}), duration: 5 }),
    ];
    for (const list of [entries, entries.toReversed()])
      expect(read(json(list)).order).toEqual(["tools/call", "roots/list", "#2", "#1"]);
  });

  test("has a connection for each handshake", () => {
    expect(read(json([entry(0, "client", INIT), entry(9, "client", INIT)])).connections).toEqual(["", "#2"]);
  });

  test("needs no origin", () => {
    expect(read(json([entry(0, undefined, PING, { response: PONG })])).messages).toEqual(["1 ? ping", "1 ? #1"]);
  });
});

describe("an HTTP archive", () => {
  const session = (id: string) => ({ "Mcp-Session-Id": id });

  test("leaves out other JSON-RPC, redirects and failed requests' replies, and is sorted by time", () => {
    const entries = [
      harEntry({ sent: request(1, "eth_call"), received: PONG, url: "http://127.0.0.1/chain" }),
      harEntry({ sent: PING, status: 0, time: 3 }),
      harEntry({ sent: INIT, status: 307, time: 1 }),
      harEntry({ sent: INIT, received: WELCOME, time: 2 }),
    ];
    const { order, envelopes } = read(har(entries));
    expect([order, envelopes[2].replyStatus]).toEqual([["initialize", "#0", "ping"], undefined]);
  });

  test("tells overlapping sessions apart", () => {
    const open = (id: string) => harEntry({ sent: INIT, received: WELCOME, replyHeaders: session(id) });
    const entries = [open("a"), open("b"), harEntry({ sent: READY, status: 202, headers: session("a") })];
    const [first, , second, , last] = read(har(entries)).connections;
    expect([last === first, last === second]).toEqual([true, false]);
  });

  test("puts the answers on an HTTP+SSE stream after their requests, and keeps its headers from the rules", () => {
    const stream = `event: endpoint\ndata: /post?sessionId=7\n\n${sse(WELCOME, request(5, "roots/list"), PONG)}`;
    const post = (sent) => harEntry({ sent, status: 202, url: "http://127.0.0.1/post?sessionId=7" });
    const entries = [
      harEntry({ stream, url: "http://127.0.0.1/sse" }),
      ...[INIT, READY, response(5, {}), PING].map(post),
    ];
    const { order, envelopes, connections } = read(har(entries));
    expect(order).toEqual(["initialize", "#0", "notifications/initialized", "roots/list", "#5", "ping", "#1"]);
    expect([envelopes.filter(({ headers }) => headers), new Set(connections).size]).toEqual([[], 1]);
  });

  /** As Chrome saves a stream: no text, and a list of the events. */
  const withEvents = (entry, events) => ({
    ...harEntry({ stream: " ", ...entry }),
    response: { ...harEntry({ stream: " " }).response, content: { size: 0, mimeType: "text/event-stream" } },
    _eventSourceMessages: events.map((event) => ({ time: 1, eventName: "message", eventId: "", ...event })),
  });

  test("has the events that Chrome lists beside a reply, each at its own line", () => {
    const events = [{ data: "" }, { eventName: "ping", data: "{}" }, { data: json(READY) }, { data: json(PONG) }];
    const text = har([withEvents({ sent: PING }, events), harEntry({ sent: INIT, received: WELCOME, time: 1 })]);
    const { entries, order, problems } = read(text);
    expect([order, problems]).toEqual([["ping", READY.method, "#1", "initialize", "#0"], []]);
    for (const { source } of entries) expect(text.split("\n")[source.line - 1]).toContain(json(source.text));
  });

  test("has the listed events of a GET stream, and reads none twice where the text was kept too", () => {
    const stream = withEvents({}, [{ data: json(request(5, "roots/list")) }]);
    const both = { ...harEntry({ sent: PING, stream: sse(PONG) }), _eventSourceMessages: [{ data: json(PONG) }] };
    expect(read(har([stream, both])).order).toEqual(["ping", "#1", "roots/list"]);
  });

  test.each([
    ["events whose data was removed", withEvents({ sent: PING }, [{}])],
    ["an empty list of events", withEvents({ sent: PING }, [])],
    ["damaged base64", JSON.parse(json(harEntry({ sent: PING, stream: "abc" })).replace("YWJj", "?"))],
  ])("has a cut message for %s", (_name, entry) => {
    expect(read(har([entry])).problems).toEqual([expect.stringContaining("message-cut")]);
  });

  test("reports a body that the browser did not keep", () => {
    expect(read(har([harEntry({ sent: PING })])).problems).toEqual([expect.stringContaining("message-cut")]);
  });
});

test("a list of messages is a conversation alone in its file, and a batch beside other values", () => {
  expect(read(json([PING, PONG])).order).toEqual(["ping", "#1"]);
  expect(read(jsonl([PING], PONG)).entries.map(({ message }) => message)).toEqual([[PING], PONG]);
});
