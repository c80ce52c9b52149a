import { expect, test, vi } from "vitest";
import { meta, NEW, notification, request } from "../helpers.js";
import { fakeServer, useFastClock } from "./fake-stdio.js";
import { start } from "./host.js";

vi.mock("../../src/connection/stdio.js", () => import("./fake-stdio.js"));
useFastClock();

const capabilities = {
  resources: {},
  extensions: { "io.modelcontextprotocol/skills": { directoryRead: true }, "io.modelcontextprotocol/events": {} },
};
const cache = { ttlMs: 0, cacheScope: "private" };
const uri = "skill://triage/SKILL.md";
const skill = { uri, frontmatter: { name: "triage", description: "Sorts", license: "MIT" }, resources: "dynamic" };
const name = "build.finished";
const event = { eventId: "b2", name, timestamp: "2030-01-01T00:00:00Z", data: { build: 2 } };
const url = "https://example.com/hook";
const delivery = { mode: "webhook", url, secret: `whsec_${"A".repeat(32)}` };

async function connect(answers) {
  const server = fakeServer(NEW, { capabilities, ...answers });
  const host = start(server.args);
  expect((await host.open(NEW)).result.capabilities).toEqual(capabilities);
  return { host, server };
}

test.each([
  ["skills/list", {}, { skills: [skill], ...cache }],
  ["skills/get", { uri }, { skill, ...cache }],
  ["resources/directory/read", { uri: "skill://triage" }, { resources: [{ uri, name: "SKILL.md" }] }],
  ["events/list", {}, { events: [{ name, delivery: ["poll"], inputSchema: {}, payloadSchema: {} }] }],
  ["events/poll", { name, cursor: null }, { events: [event], cursor: "2" }],
  ["events/subscribe", { name, delivery, ttlMs: null }, { id: "s1", refreshBefore: null }],
  ["events/unsubscribe", { name, delivery: { url } }, {}],
])("%s and its result pass unchanged between equal revisions", async (method, params, fields) => {
  const result = { resultType: "complete", ...fields };
  const { host, server } = await connect({ [method]: () => ({ result }) });
  const sent = request(1, method, { ...meta(), ...params });
  expect(await host.ask(sent)).toEqual({ jsonrpc: "2.0", id: 1, result });
  expect(server.received.at(-1)).toEqual(sent);
});

test("an extension's error passes unchanged", async () => {
  const error = { code: -32023, message: "No such event", data: { kind: "event" } };
  const { host } = await connect({ "events/poll": () => ({ error }) });
  expect((await host.request(NEW, 1, "events/poll", { name })).error).toEqual(error);
});

test("a stream of events reaches the host, and its cancellation the server", async () => {
  const { host, server } = await connect({ "events/stream"() {} });
  host.send(request("s", "events/stream", { ...meta(), name }));
  await vi.waitFor(() => expect(server.received.at(-1).method).toBe("events/stream"));

  const _meta = { "io.modelcontextprotocol/subscriptionId": "s" };
  const stream = [
    notification("notifications/events/active", { heartbeatMs: 1000, _meta }),
    notification("notifications/events/event", { ...event, _meta }),
    notification("notifications/events/heartbeat", { cursor: "2", _meta }),
  ];
  for (const message of stream) server.write(message);
  await vi.waitFor(() => expect(host.others).toEqual(stream));

  const cancel = notification("notifications/cancelled", { requestId: "s" });
  host.send(cancel);
  await vi.waitFor(() => expect(server.received.at(-1)).toEqual(cancel));
});
