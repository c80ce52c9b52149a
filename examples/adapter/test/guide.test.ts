// The guide's first program is a whole server, so a real client shows that it does what the guide says.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import ts from "typescript";
import { beforeAll, expect, onTestFinished, test } from "vitest";

// Inside this package, so that it finds the dependencies.
const program = join(import.meta.dirname, "../node_modules/.guide.mjs");

beforeAll(() => {
  const guide = readFileSync(join(import.meta.dirname, "../../../docs/library/serving-both-revisions.md"), "utf8");
  const [, source] = /```ts\n(.*?)```/s.exec(guide);
  writeFileSync(program, ts.transpile(source, { target: ts.ScriptTarget.ES2022 }));
});

test.each(["legacy", { pin: "2026-07-28" }])(
  "a client in mode %j gets a form, progress and cancellation",
  async (mode) => {
    const client = new Client(
      { name: "test", version: "1" },
      { capabilities: { elicitation: {} }, versionNegotiation: { mode } },
    );
    const errors = [];
    const emails = ["a@example.com", "b@example.com", "not an email"];
    client.onerror = (error) => errors.push(error);
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { email: emails.shift() } }));
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [program] }));
    onTestFinished(() => client.close());
    const book = (options?) => client.callTool({ name: "book", arguments: { guests: 2 } }, options);

    const controller = new AbortController();
    // The client reports its own rounds as progress too, with a message.
    const onprogress = ({ message }) => message === undefined && controller.abort("stop");
    await expect(book({ signal: controller.signal, onprogress })).rejects.toThrow("stop");
    expect((await book()).content[0].text).toContain("b@example.com");
    expect(await book()).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("/email") }] });
    expect(errors).toEqual([]);
  },
);
