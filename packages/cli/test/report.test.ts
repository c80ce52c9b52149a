import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { client, execute, folder, handshake, jsonl, request, response, save, server } from "./helpers.js";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((directory) => join(directory, "chromium"))
  .find(existsSync);

const lint = async (...files: string[]) => await execute(["lint", "--format", "html", ...files]);
const ping = (id: number) => [client(request(id, "ping")), server(response(id, {}))];
const badCall = (id: number, name: unknown = 7) => [
  client(request(id, "tools/call", { name })),
  server(response(id, { content: [] })),
];
const times = (count: number, make: (id: number) => unknown[], first = 1) =>
  Array.from({ length: count }, (_, index) => make(first + index)).flat();

test("the exit status is that of the other formats, and an input that was not read gets no all-clear", async () => {
  const clean = await lint(save("clean.jsonl", jsonl(...handshake())));
  expect(clean).toMatchObject({ status: 0, stdout: expect.stringContaining("<h1>No problems in 3 messages</h1>") });
  expect((await lint(save("faulty.jsonl", jsonl(...handshake(), ...badCall(1))))).status).toBe(1);
  const missing = await lint("missing.jsonl");
  expect(missing).toMatchObject({ status: 2, stdout: expect.stringContaining("<h1>Nothing could be checked</h1>") });
  expect(missing.stdout).toContain("no such file");
});

test("credentials do not reach the page, wherever they come back", async () => {
  const [token, cookie] = ["tok3n-0123456789abcdef", "c00kie-0123456789abcdef"];
  const headers = { Authorization: `Bearer ${token}`, Cookie: `session=${cookie}` };
  const lines = [
    ...handshake(),
    { ...client(request(token, "tools/call", { name: [token], [cookie]: 1 })), headers },
    server(response(token, { content: [], _meta: { [`!${cookie}`]: cookie } })),
    client(request(2, token)),
  ];
  const { stdout } = await lint(save("secrets.jsonl", jsonl(...lines)));
  expect(stdout).toContain("/params/name");
  expect(stdout).not.toMatch(/tok3n|c00kie/);
});

test("a long log keeps its start, its end and each listed finding's surroundings, and says what is left out", async () => {
  const lines = [...handshake(), ...times(2000, ping), ...times(60, badCall, 2001), ...times(500, ping, 3000)];
  const { stdout } = await lint(save("long.jsonl", jsonl(...lines)));
  const shown = [...stdout.matchAll(/class="line quiet">(\d+)</g)].map(([, line]) => Number(line));
  const range = (from: number, to: number) => times(to - from + 1, (line) => [line], from);
  expect(shown).toEqual([...range(1, 1000), ...range(4002, 4104), ...range(5121, 5123)]);
  expect(stdout).toContain("1,106 of 5,123 messages are shown");
  expect(stdout.match(/[\d,]+ (messages|more) left out/g)).toEqual([
    "10 more left out",
    "3,001 messages left out",
    "1,016 messages left out",
  ]);
});

test("interleaved connections keep the order of the file", async () => {
  const [first, second] = ["a", "b"].map((connection) => handshake().map((line) => ({ ...line, connection })));
  const { stdout } = await lint(save("two.jsonl", jsonl(first[0], ...second, ...first.slice(1))));
  expect(stdout.match(/(?<=class="line quiet">)\d+|left out|connection \w/g)?.join(" ")).toBe(
    [..."abbbaa"].map((connection, index) => `${index + 1} connection ${connection}`).join(" "),
  );
});

test("long messages do not make a long page", async () => {
  const call = (id: number) => badCall(id, ["x".repeat(10_000)]);
  expect((await lint(save("wide.jsonl", jsonl(...handshake(), ...times(600, call))))).stdout.length).toBeLessThan(
    3_000_000,
  );
});

test("a message nested too deep to print still gets its row", async () => {
  const deep = `{"from":"client","message":{"jsonrpc":"2.0","method":"a","params":${"[".repeat(50_000)}${"]".repeat(50_000)}}}`;
  const { status, stdout } = await lint(save("deep.jsonl", jsonl(...handshake()) + deep));
  expect(status).toBe(1);
  expect(stdout).toContain('class="line quiet">4<');
});

describe.skipIf(!executablePath && !process.env.CI)("in a browser", { timeout: 120_000 }, () => {
  let browser: Browser;
  beforeAll(async () => {
    if (!executablePath) throw new Error("CI must have chromium on PATH");
    const args = [
      "--disable-background-networking",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND",
    ];
    browser = await chromium.launch({ executablePath, args });
  }, 120_000);
  afterAll(() => browser?.close(), 120_000);

  async function open(markup: string) {
    const page = await browser.newPage({ offline: true });
    const events: string[] = [];
    page.on("request", (request) => events.push(request.url()));
    page.on("console", (message) => events.push(message.text()));
    const url = pathToFileURL(join(folder, save("report.html", markup))).href;
    await page.goto(url);
    return { page, events: events.filter((event) => event !== url) };
  }

  test("a finding is listed under its rule, and leads to its message", async () => {
    const first = save("first.jsonl", jsonl(...handshake()));
    const second = save("second.jsonl", `${jsonl(...handshake(), ...badCall(1), ...badCall(2))}{oops\n`);
    const { page, events } = await open((await lint(first, second)).stdout);
    const group = page.locator(".rule", { hasText: "/params/name" });
    expect(await group.locator("li a").allTextContents()).toEqual(["second.jsonl, line 4", "second.jsonl, line 6"]);

    await group.locator("li a").last().click();
    const row = page.locator(".timeline li:has(:target)");
    expect(await row.locator("summary").textContent()).toMatch(/client → server\s+tools\/call request id 2/);
    expect(await row.locator(".preview").textContent()).toBe('{ "name": 7 }');
    await row.locator("summary").click();
    expect(JSON.parse(await row.locator("details pre").innerText())).toEqual(badCall(2)[0].message);
    expect(await page.locator(".timeline li").last().textContent()).toContain("{oops");
    expect(await page.locator("header").evaluate((header) => getComputedStyle(header).borderTopWidth)).toBe("4px");
    expect(events).toEqual([]);
  });

  test("text from the traffic stays text", async () => {
    const hostile = [
      "</pre></details><script>document.title=1</script>",
      '"><img src=missing.png onerror=document.title=1>',
      "</title></style><link rel=stylesheet href=missing.css><!--",
      "' autofocus onfocus='document.title=1",
      "&lt;b&gt;<plaintext>",
    ];
    const lines = hostile.flatMap((text) => [
      { ...client(request(text, text, { _meta: { [text]: text } })), connection: text },
      client(request(`${text}!`, "tools/call", { name: [text] })),
    ]);
    const name = save("'\"><img src=a>.jsonl", `${jsonl(...handshake(), ...lines)}${hostile.join("\n")}\n`);
    const { stdout } = await lint(
      "--revision",
      "2025-11-25",
      name,
      save("bidi.jsonl", jsonl(client(request(1, "a\u202eb\0")))),
    );
    const { page, events } = await open(stdout);

    expect(await page.locator("script, img, link, plaintext, [onerror], [onfocus]").count()).toBe(0);
    const methods = await page.locator(".timeline summary b").allTextContents();
    expect(methods).toEqual(expect.arrayContaining([...hostile, "a\\u202eb\\u0000"]));
    expect(await page.locator("td code").first().textContent()).toBe(name);
    expect(await page.locator("footer").isVisible()).toBe(true);
    expect(events).toEqual([]);
  });

  test("the policy would stop markup that got in", async () => {
    const { stdout } = await lint(save("clean.jsonl", jsonl(...handshake())));
    const planted = '<main><script>document.title="ran"</script><img src="missing.png">';
    const { page, events } = await open(stdout.replace("<main>", planted));
    expect(await page.title()).toBe("MCP report: No problems in 3 messages");
    expect(events.filter((event) => event.includes("Content Security Policy"))).toHaveLength(2);
  });
});
