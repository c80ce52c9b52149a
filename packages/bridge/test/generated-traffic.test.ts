import * as older from "@mcp-schema/2025-11-25";
import * as newer from "@mcp-schema/2026-07-28";
import { createBridge } from "@mcp-schema/bridge";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CLIENT_CAPABILITIES, discovered, initialize, initialized, key, response } from "./conversation.js";
import { json, valuesOf } from "./support.js";

const seed = 20261227;
const STEPS = Number(process.env.FUZZ_RUNS ?? 600);

/** Gives values of a definition, with odd keys from both revisions, and a fault in one part of every `weight`. */
function sampler(weight) {
  const spoil = (valid) => fc.oneof({ arbitrary: valid, weight }, json);
  const samples = new Map();
  return (definition, pick) => {
    if (!samples.has(definition))
      samples.set(definition, fc.sample(valuesOf(definition, spoil), { seed, numRuns: STEPS / 30 }));
    return oneOf(samples.get(definition), pick);
  };
}
const SAMPLERS = { refuse: sampler(60), pass: sampler(6) };

const oneOf = (list, pick) => list[pick % list.length];

test.each([
  { client: older, server: newer, extensions: false },
  { client: older, server: newer, extensions: true },
  { client: newer, server: older, extensions: false },
  { client: newer, server: older, extensions: true },
  { client: older, server: newer, extensions: false, invalid: "pass" },
  { client: older, server: newer, extensions: true, invalid: "pass" },
  { client: newer, server: older, extensions: false, invalid: "pass" },
  { client: newer, server: older, extensions: true, invalid: "pass" },
  { client: older, server: older, extensions: true, invalid: "pass" },
])(
  "whatever a $client.revision client and its server send, each request gets one answer (extensions: $extensions, invalid: $invalid)",
  ({ extensions, invalid = "refuse", ...schemas }) => {
    const sampleOf = SAMPLERS[invalid];
    const bridge = createBridge({
      client: schemas.client.revision,
      server: schemas.server.revision,
      extensions,
      invalid,
      repair: extensions,
    });
    const open = { client: new Set(), server: new Set() };
    const inbox = { client: [], server: [] };
    let results = 0;

    function deliver(step) {
      for (const [side, messages] of Object.entries({ client: step.toClient, server: step.toServer })) {
        for (const { id, method, result } of messages.filter((message) => message.id !== undefined)) {
          if (method) inbox[side].push({ id, method });
          else expect(open[side].delete(id), `${side} ${id}`).toBe(true);
          if (result) results++;
        }
      }
    }
    const send = (side, message) =>
      deliver(side === "client" ? bridge.fromClient(message) : bridge.fromServer(message));

    function start(side, id, which, pick) {
      const { methods, protocol } = schemas[side];
      const rows = methods.filter(({ from, kind }) => from.includes(side) && kind !== "input");
      const { method, kind, definition } = oneOf(rows, which);
      if (method === "notifications/cancelled") return;
      let { params } = Object(sampleOf(definition, pick));
      if (kind === "request" && protocol.traits.metaOnEveryRequest) {
        const own = { [key("protocolVersion")]: protocol.revision, [key("clientCapabilities")]: CLIENT_CAPABILITIES };
        params = { ...params, inputResponses: undefined, requestState: undefined, _meta: { ...params?._meta, ...own } };
      }
      if (kind === "request") open[side].add(id);
      send(side, { jsonrpc: "2.0", id: kind === "request" ? id : undefined, method, params });
    }

    function answer(side, which, pick) {
      const { id, method } = inbox[side].shift() ?? {};
      if (!method) return;
      const { protocol, JSONRPCErrorResponse } = schemas[side];
      if (method === "initialize") return send(side, response(id, initialized()));
      if (method === "server/discover") return send(side, response(id, discovered()));
      if (which % 8 === 0) return send(side, { ...sampleOf(JSONRPCErrorResponse, pick), id, result: undefined });
      const [resultType, definition] = oneOf(Object.entries(protocol.methods[method].resultTypes), which);
      send(side, response(id, { ...sampleOf(definition, pick), ...(protocol.traits.resultType && { resultType }) }));
    }

    if (schemas.client === older) {
      open.client.add("init");
      send("client", initialize("init"));
    }
    const step = fc.tuple(fc.constantFrom("client", "server"), fc.boolean(), fc.noBias(fc.nat()), fc.noBias(fc.nat()));
    for (const [id, [side, answers, which, pick]] of fc.sample(step, { seed, numRuns: STEPS }).entries()) {
      if (answers) answer(side, which, pick);
      else start(side, id, which, pick);
    }
    deliver(bridge.close());

    expect([...open.client, ...open.server, bridge.size]).toEqual([0]);
    expect(results).toBeGreaterThan(STEPS / 30);
  },
);
