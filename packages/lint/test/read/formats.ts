// Writes conversations as the programs that people take their logs from would.

const json = JSON.stringify;
const pairs = (headers: object) => Object.entries(headers).map(([name, value]) => ({ name, value }));

export const sse = (...messages: unknown[]) =>
  messages.map((message) => `event: message\ndata: ${json(message)}\n\n`).join("");

export function harEntry({
  sent,
  received,
  stream,
  status = 200,
  url = "http://127.0.0.1/mcp",
  headers = {},
  replyHeaders = {},
  time = 0,
}) {
  const type = stream ? "text/event-stream" : "application/json";
  const content = stream
    ? { text: Buffer.from(stream).toString("base64"), encoding: "base64" }
    : { text: json(received) };
  return {
    startedDateTime: new Date(time),
    request: { method: sent ? "POST" : "GET", url, headers: pairs(headers), postData: sent && { text: json(sent) } },
    response: { status, headers: pairs({ "Content-Type": type, ...replyHeaders }), content },
  };
}

export const har = (entries: object[]) => json({ log: { version: "1.2", entries } }, null, 2);

/** Each message of the client with the server's answer to it. */
function exchangesOf(lines) {
  return lines
    .filter(({ from }) => from === "client")
    .map(({ message }) => ({
      sent: message,
      received: lines.find((line) => line.from === "server" && line.message.id === message.id)?.message,
    }));
}

const headersOf = (lines, more) => ({
  Accept: "application/json, text/event-stream",
  "MCP-Protocol-Version": lines[0].message.params.protocolVersion,
  ...more,
});

function curl(lines, more, isVerbose: boolean) {
  const headers = pairs(headersOf(lines, more)).map(({ name, value }) => `${name}: ${value}`);
  const marked = (mark: string, rows: string[]) => rows.map((row) => `${isVerbose ? mark : ""}${row}\r\n`).join("");
  return exchangesOf(lines)
    .map(({ sent, received }) => {
      const command = `$ curl http://127.0.0.1/mcp ${headers.map((header) => `-H '${header}' \\\n`).join("")} -d '${json(sent)}'\n`;
      const head = received
        ? ["HTTP/1.1 200 OK", "content-type: text/event-stream", ""]
        : ["HTTP/1.1 202 Accepted", ""];
      const shown = isVerbose ? `* Connected\n${marked("> ", ["POST /mcp HTTP/1.1", ...headers, ""])}` : "";
      return command + shown + marked("< ", head) + (received ? sse(received) : "");
    })
    .join("");
}

/** Each takes transcript lines, and further headers for the formats that have them. */
export const WRITERS = {
  "Claude Desktop": (lines) =>
    lines
      .map(
        ({ from, message }) =>
          `2026-01-02T03:04:05.678Z [kiln] [info] Message from ${from}: ${json(message)} { metadata: undefined }\n`,
      )
      .join(""),
  "VS Code": (lines) =>
    lines
      .map(
        ({ from, message }) =>
          `2026-01-02 03:04:05.678 [debug] [${from === "client" ? "editor -> server" : "server -> editor"}] ${json(message)}\n`,
      )
      .join(""),
  "curl -i": (lines, headers) => curl(lines, headers, false),
  "curl -v": (lines, headers) => curl(lines, headers, true),
  HAR: (lines, headers) =>
    har(
      exchangesOf(lines).map((each) =>
        harEntry({ ...each, status: each.received ? 200 : 202, headers: headersOf(lines, headers) }),
      ),
    ),
  Markdown: (lines) => lines.map(({ message }) => `Then\n\n\`\`\`json\n${json(message, null, 2)}\n\`\`\`\n`).join(""),
  captions: (lines) => lines.map(({ message }) => `Next:\n${json(message, null, 2)}\n`).join(""),
  Inspector: (lines) =>
    json(
      exchangesOf(lines).map(({ sent, received }) => ({
        direction: received ? "request" : "notification",
        origin: "client",
        message: sent,
        response: received,
      })),
      null,
      2,
    ),
  array: (lines) =>
    json(
      lines.map(({ message }) => message),
      null,
      2,
    ),
};
