// A client made of the packages alone, against the official server's HTTP handler.
import { createHash } from "node:crypto";
import { decodeMessage, ReadResourceRequest, stringify } from "@mcp-schema/2026-07-28";
import { headersFor } from "@mcp-schema/2026-07-28/http";
import * as ext from "@mcp-schema/ext-events";
import {
  GetSkillRequest,
  ListSkillsRequest,
  ReadResourceDirectoryRequest,
  Skill,
  skills,
} from "@mcp-schema/ext-skills";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { EventsError, EventsExtension } from "@modelcontextprotocol/server/ext/events";
import { memorySkillFiles, SkillCatalog } from "@modelcontextprotocol/server/ext/skills";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";

const extensions = [skills, ext.events];
const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** Gives a function that sends one request, and decodes its response. */
function connect(extension) {
  const handler = createMcpHandler(() => new McpServer({ name: "kiln", version: "1" }, { extensions: [extension] }));
  onTestFinished(() => handler.close());
  return async (definition, params = {}, eventType = undefined) => {
    const request = definition.create({ id: 1, params: { ...params, _meta } });
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const init = {
      method: "POST",
      headers: { ...headers, ...headersFor(request, eventType) },
      body: stringify(request),
    };
    const response = await handler.fetch(new Request("http://127.0.0.1/mcp", init));
    return decodeMessage(await response.text(), { from: "server", requestFor: () => request, extensions });
  };
}

test("lists a skill, and reads a file that matches its entry", async () => {
  const text = "---\nname: glazing\ndescription: Mixes a glaze\n---\nSieve it twice, à la main.\n";
  const files = memorySkillFiles({ "glazing/SKILL.md": text, "glazing/recipes/ash.md": "Ash and clay." });
  const send = connect(await SkillCatalog.load(files));

  const [skill] = (await send(ListSkillsRequest)).result.skills;
  expect(skill).toBeInstanceOf(Skill);
  expect(skill.frontmatter).toEqual({ name: "glazing", description: "Mixes a glaze" });
  expect(stringify((await send(GetSkillRequest, { uri: skill.uri })).result.skill)).toBe(stringify(skill));

  const [contents] = (await send(ReadResourceRequest, { uri: skill.uri })).result.contents;
  expect(contents.text).toBe(text);
  expect(skill.resources.find(({ uri }) => uri === skill.uri)).toMatchObject({
    digest: `sha256:${createHash("sha256").update(contents.text).digest("hex")}`,
    size: Buffer.byteLength(contents.text),
  });
  const directory = await send(ReadResourceDirectoryRequest, { uri: "skill://glazing/recipes" });
  expect(directory.result.resources.map(({ name }) => name)).toEqual(["ash.md"]);
});

function firings(options) {
  const extension = new EventsExtension(options);
  const fired = extension.registerEvent("kiln.fired", {
    emitOnly: true,
    replay: true,
    inputSchema: z.object({ site: z.string().meta({ "x-mcp-header": "Site" }) }),
    payloadSchema: z.object({ cone: z.number() }),
  });
  return { fired, send: connect(extension) };
}

const subscription = { name: "kiln.fired", arguments: { site: "Łódź" } };

test("polls an event, with the headers that its type asks for", async () => {
  const { fired, send } = firings();
  const [type] = (await send(ext.ListEventsRequest)).result.events;
  expect((await send(ext.PollEventsRequest, subscription)).error.code).toBe(-32020);

  const { cursor } = (await send(ext.PollEventsRequest, subscription, type)).result;
  await fired.emit({ data: { cone: 6 } });
  const [event] = (await send(ext.PollEventsRequest, { ...subscription, cursor }, type)).result.events;
  expect(event).toBeInstanceOf(ext.EventOccurrence);
  expect([event.name, event.data]).toEqual(["kiln.fired", { cone: 6 }]);

  const unknown = await send(ext.PollEventsRequest, { name: "kiln.melted" });
  expect(ext.NotFoundError.fromValue(unknown).error.code).toBe(ext.events.errorCodes.notFound);
});

test("reads what the server posts to a webhook", async () => {
  const bodies = [];
  // It stands in for the network, so nothing is sent to the URL.
  const webhookSender = async (post) => {
    const body = ext.WebhookBody.fromJson(post.body);
    bodies.push(body);
    const answer =
      body.type === "verification" ? ext.WebhookVerificationResponse.create({ challenge: body.challenge }) : {};
    return { status: 200, body: stringify(answer) };
  };
  const { fired, send } = firings({ webhookSender, webhookTtlMs: 60_000, getPrincipal: () => "potter" });
  const [type] = (await send(ext.ListEventsRequest)).result.events;
  const delivery = { mode: "webhook", url: "https://hooks.example/kiln", secret: `whsec_${"A".repeat(32)}` };

  const { result } = await send(ext.SubscribeEventsRequest, { ...subscription, delivery }, type);
  expect(result).toBeInstanceOf(ext.SubscribeEventsResult);
  await fired.emit({ data: { cone: 6 } });
  await vi.waitUntil(() => bodies.length === 2, { timeout: 10_000 });
  await fired.terminate(new EventsError("forbidden", "Closed"));
  await vi.waitUntil(() => bodies.length === 3, { timeout: 10_000 });
  expect(bodies.map((body) => body.constructor)).toEqual([
    ext.WebhookVerificationBody,
    ext.WebhookEventBody,
    ext.WebhookTerminatedBody,
  ]);
});
