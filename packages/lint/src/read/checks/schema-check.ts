import { forVersion, REVISIONS, type Revision } from "@mcp-schema/all";
import { extendProtocol, type RequestLike } from "@mcp-schema/core";
import { bindSafeDecodeMessage } from "@mcp-schema/core/internal";
import { extensionId as appsId, McpUiResourceMeta, McpUiToolMeta } from "@mcp-schema/ext-apps";
import { faultsOf, violations } from "../../decode.js";
import { officialExtensions } from "../../extensions/index.js";
import { type Fault, Field } from "../../field.js";
import { SIDES } from "../../line.js";
import { lintTools } from "../../lint-tools.js";
import { specificationLink } from "../../rule-list.js";
import { channelWith, fitting } from "../../rulebook.js";
import { schemaRule } from "../../rules/decoding.js";
import { type KeptTool, toolsIn } from "../../tool-file.js";
import { type ConnectionLinter, findingAt } from "../../traffic/connection-linter.js";
import { HostRefusals } from "../../traffic/host-limits.js";
import { type Arrival, assumeRevision } from "../../traffic/version-finder.js";
import type { Reading } from "../../transcript-line.js";
import type { Finding, Position, Side } from "../../types.js";
import { counted } from "../../words.js";
import { type Entry, looksLikeMessage } from "../formats/item.js";
import type { Check, EntryMark, Verdict } from "./check.js";

/** The lists of a result whose items may have a `_meta.ui`, with its definition. */
const UI_LISTS = { tools: McpUiToolMeta, resources: McpUiResourceMeta, contents: McpUiResourceMeta };
/** The field that shows which method a server's result answers. */
const METHOD_BY_FIELD = Object.entries({
  content: "tools/call",
  contents: "resources/read",
  messages: "prompts/get",
  prompts: "prompts/list",
  resources: "resources/list",
  resourceTemplates: "resources/templates/list",
  completion: "completion/complete",
  serverInfo: "initialize",
  supportedVersions: "server/discover",
});

/** Holds messages to the schema of a revision and of the official extensions that they declare, and tools to `Tool`. */
export class SchemaCheck implements Check {
  readonly replacesRules = true;
  readonly #acceptsUnknown: boolean;
  /** The ids of the official extensions that each connection has declared so far. */
  readonly #declared = new WeakMap<ConnectionLinter, ReadonlySet<string>>();
  readonly #refusals: HostRefusals | undefined;
  #unasked = 0;

  /** `acceptsUnknown` lets methods and result types pass that nothing here knows. */
  constructor(acceptsUnknown: boolean, namesHosts: boolean) {
    this.#refusals = namesHosts ? undefined : new HostRefusals();
    this.#acceptsUnknown = acceptsUnknown;
  }

  /** A verdict on a message is one exact revision's. Tools, and the messages of an extension's channel, name none. */
  readonly assume = (arrivals: readonly Arrival[]): Revision | undefined => {
    const messages = arrivals.map(({ reading }) => reading.recorded?.message.value);
    if (messages.some((message) => channelWith(new Field(message).get("method").string ?? "")))
      return assumeRevision(arrivals);
    const hasTools = arrivals.some(({ position }, at) => !(position.mark as EntryMark).from && keptTools(messages[at]));
    if (!hasTools) return undefined;
    // The newest revision allows the most in a tool, but only a whole response shows whether it is of that one.
    return messages.some(looksLikeMessage) ? assumeRevision(arrivals) : REVISIONS.at(-1);
  };

  check({ message, envelope }: Entry, reading: Reading, position: Position, linter: ConnectionLinter): Verdict {
    const attribution = linter.push(reading, position);
    const field = new Field(message);
    const listed = keptTools(message);
    const tools = attribution.request || envelope ? undefined : listed;
    const isMessage = !tools || looksLikeMessage(message);
    const mayGuess = attribution.from === "server" && !this.#acceptsUnknown && !linter.channel;
    const request = attribution.request ?? envelope?.inResponseTo ?? (mayGuess ? methodAnsweredBy(field) : undefined);
    if (!tools && !request && field.has("result")) this.#unasked++;
    if (listed) this.#refusals?.add(listed.map(({ tool }) => tool));
    const findings = [
      ...(isMessage ? this.#decode(field, attribution.from, request, position, linter) : []),
      ...(tools ? toolFindings(tools, linter.revision, position) : []),
      ...linter.hostLimits.findingsOf(message, position),
    ];
    return { ...attribution, findings, tools: isMessage ? undefined : tools.length };
  }

  lastNotes(): (string | false | undefined)[] {
    return [
      this.#unasked > 0 &&
        `no request was seen for ${counted(this.#unasked, "result")}, so only the fields common to all results were checked; ` +
          "add the requests, or check each result on its own with --type",
      this.#refusals?.sentence,
    ];
  }

  #decode(
    message: Field,
    sender: Side | undefined,
    request: RequestLike | undefined,
    position: Position,
    linter: ConnectionLinter,
  ): Finding[] {
    const { revision, channel } = linter;
    const declared = this.#declare(message, linter);
    const extensions = officialExtensions.flatMap(({ id, definition }) => (declared.has(id) && definition) || []);
    const protocol = channel ?? extendProtocol(forVersion(revision).protocol, fitting(extensions, revision));
    // A method that the revision lacks has no result to hold a response to; it is reported at the request.
    const asked = protocol.methods[String(typeof request === "object" ? request.method : request)];
    const options = { requestFor: () => asked?.results[0] && request, extensions: this.#acceptsUnknown };
    // The decoder would take a string for JSON text.
    const input = message.string === undefined ? message.value : JSON.stringify(message.value);
    const decode = bindSafeDecodeMessage(protocol);
    const errors = (sender ? [sender] : SIDES).map((from) => decode(input, { ...options, from }).error);
    if (errors.includes(undefined))
      return findingsOf(declared.has(appsId) ? uiFaults(message.get("result")) : [], position, "");

    const method = protocol.methods[String(message.get("method").string)];
    const definition = method?.definition ?? (message.has("result") ? asked?.results[0] : undefined);
    const isInSpecification = !channel && !(method ?? asked)?.extension;
    const link = isInSpecification ? definitionLink(revision, definition?.name ?? "JSONRPCMessage") : "";
    const { errorCodes, metaKeys } = protocol;
    const blamed = new Map([
      [errorCodes.methodNotFound, message.get("method")],
      [errorCodes.unsupportedVersion, message.at(["params", "_meta", metaKeys.protocolVersion])],
    ]);
    return findingsOf(faultsOf(errors[0], message, blamed.get(errors[0]?.rpcCode)), position, link);
  }

  /** What a message declares holds from that message on. */
  #declare(message: Field, linter: ConnectionLinter): ReadonlySet<string> {
    const capabilities = [
      message.at(["params", "_meta", forVersion(linter.revision).protocol.metaKeys.clientCapabilities]),
      message.at([message.get("method").value === "initialize" ? "params" : "result", "capabilities"]),
    ];
    const named = officialExtensions.filter(({ id }) => capabilities.some((each) => each.get("extensions").has(id)));
    const declared = new Set([...(this.#declared.get(linter) ?? []), ...named.map(({ id }) => id)]);
    this.#declared.set(linter, declared);
    return declared;
  }
}

/** Holds each value to the definition of this name. */
export function definitionCheck(name: string): Check {
  return {
    replacesRules: true,
    assume: () => undefined,
    check({ source, message }, _, position, { revision, hostLimits }) {
      const { error } = forVersion(revision).definition(name).safeFromJson(source.text);
      const faults = findingsOf(faultsOf(error, new Field(message)), position, definitionLink(revision, name));
      return { from: undefined, findings: [...faults, ...hostLimits.findingsOf(message, position)] };
    },
  };
}

/** For a response whose request is not in the input. A client's sampled message or filled form has `content` too. */
function methodAnsweredBy(message: Field): string | undefined {
  const result = message.get("result");
  if (result.has("role") || result.has("action")) return undefined;
  const [first, second] = METHOD_BY_FIELD.filter(([key]) => result.has(key));
  return second ? undefined : first?.[1];
}

/** The tools of a value that stands for a tool file. An empty list is rather an empty batch. */
function keptTools(value: unknown): KeptTool[] | undefined {
  return Array.isArray(value) && value.length === 0 ? undefined : toolsIn(value);
}

function toolFindings(kept: readonly KeptTool[], revision: Revision, position: Position): Finding[] {
  const tools = kept.map(({ tool }) => tool);
  return lintTools(revision, tools).map((finding) => ({
    ...finding,
    ...position,
    pointer: `${kept[finding.index]?.pointer}${finding.pointer}`,
    ...(finding.rule === "schema" && { link: definitionLink(revision, "Tool") }),
  }));
}

/** What is wrong with each `_meta.ui` in a result. */
function uiFaults(result: Field): Fault[] {
  return Object.entries(UI_LISTS).flatMap(([key, definition]) => {
    const owners = result.get(key).items();
    return owners
      .map((owner) => owner.at(["_meta", "ui"]))
      .flatMap((ui) => (ui.exists ? violations(definition, ui) : []));
  });
}

function definitionLink(revision: Revision, name: string): string {
  return specificationLink(revision, `schema#${name.toLowerCase()}`);
}

function findingsOf(faults: readonly Fault[], position: Position, link: string): Finding[] {
  return faults.map((fault) => ({ ...findingAt(position, schemaRule, fault), link }));
}
