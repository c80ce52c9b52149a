import { type JsonObject, quote, ValidationError } from "@mcp-schema/core";
import { printable, valueAt } from "@mcp-schema/core/internal";
import type { Checked } from "../compile-tool.js";
import { builtOn, type Host, hostNamed } from "../portability/limits.js";
import { type Members, merged } from "../schema/members.js";
import { show } from "../schema/wording.js";
import { type ToolList, toolsOf } from "../tool.js";
import { type Adapter, adaptTool, type ToolOptions } from "./adapt-tool.js";
import type { AdaptChange, Report } from "./change.js";
import { type AdaptedTool, type Declarations, declarationsOf } from "./declarations.js";
import { HostRules } from "./host.js";
import { fitNames } from "./names.js";

export interface AdaptOptions<Name extends Host = Host> extends ToolOptions {
  readonly host: Name;
  /** The name by which the host knows the server. Cursor limits it and a tool's name together. */
  readonly serverName?: string | undefined;
}

export interface ToolCall {
  readonly name: string;
  readonly arguments: JsonObject;
}

export interface AdaptedTools<Name extends Host = Host> {
  /** In the order of the server's. */
  readonly tools: AdaptedTool[];
  readonly declarations: Declarations<Name>;
  readonly changes: readonly AdaptChange[];
  /** The call that the server expects. `arguments` is a value or JSON text, and issues point into it. */
  fromModel(call: { readonly name?: string | undefined; readonly arguments?: unknown }): Checked<ToolCall>;
  /** A call as the model would have written it, for a conversation's history. That of an unknown tool stays as it is. */
  toModel(call: { readonly name: string; readonly arguments?: unknown }): ToolCall;
}

interface Entry {
  readonly name: string;
  readonly adapter: Adapter;
  readonly isStrict: boolean;
  readonly changes: AdaptChange[];
}

/** The hosts whose strict mode has a budget for the whole request, with room for tools that are not strict. */
const PARTLY_STRICT: readonly Host[] = ["anthropic-strict"];

/** Rewrites tools so that a host takes them, and maps a model's calls back to the tools that the server has. */
export function adaptTools<Name extends Host>(
  tools: ToolList<unknown>,
  options: AdaptOptions<Name>,
): AdaptedTools<Name> {
  const host = new HostRules(hostNamed(options?.host), options.serverName);
  const entries = adaptEach(toolsOf(tools), host, options);
  const names = fitNames(
    entries.map(({ name }) => name),
    (name) => host.takesToolName(name),
  );
  const byModelName = new Map<unknown, Entry>();
  const byServerName = new Map<unknown, [modelName: string, Entry]>();
  const adapted = entries.map((entry, index) => {
    const name = names[index] as string;
    byModelName.set(name, entry);
    if (!byServerName.has(entry.name)) byServerName.set(entry.name, [name, entry]);
    if (name !== entry.name) {
      entry.changes.unshift({
        tool: entry.name,
        pointer: "/name",
        kind: "renamed",
        message: `the model knows the tool as ${quote(name)}`,
      });
    }
    return merged(entry.adapter.tool, { name }) as AdaptedTool;
  });

  return {
    tools: adapted,
    declarations: declarationsOf(
      host.name,
      adapted,
      entries.map(({ isStrict }) => isStrict),
    ) as Declarations<Name>,
    changes: entries.flatMap(({ changes }) => changes),
    fromModel(call) {
      const entry = byModelName.get(call?.name);
      if (!entry) {
        const message = `there is no tool named ${show(call?.name)}`;
        return { ok: false, error: new ValidationError([{ pointer: "/name", code: "wrong_value", message }]) };
      }
      const checked = entry.adapter.fromModel(call.arguments);
      return checked.ok ? { ok: true, value: { name: entry.name, arguments: checked.value } } : checked;
    },
    toModel({ name, arguments: args = {} }) {
      const [modelName = name, entry] = byServerName.get(name) ?? [];
      return { name: modelName, arguments: entry ? entry.adapter.toModel(args) : (args as JsonObject) };
    },
  };
}

function adaptEach(tools: readonly unknown[], host: HostRules, options: AdaptOptions): Entry[] {
  const base = builtOn[host.name];
  if (!base || !PARTLY_STRICT.includes(host.name)) return tools.map((tool) => entryOf(tool, host, !!base, options));
  const loose = new HostRules(base, options.serverName);
  const strict: Members[] = [];
  return tools.map((tool) => {
    const entry = host.takesList([...strict, {}]) && entryOf(tool, host, true, options);
    if (entry && host.takesList([...strict, entry.adapter.tool])) {
      strict.push(entry.adapter.tool);
      return entry;
    }
    const fallback = entryOf(tool, loose, false, options);
    const message = `the request has no room for it as a strict tool, so it is adapted for ${base}`;
    fallback.changes.unshift({ tool: fallback.name, pointer: "", kind: "not-strict", message });
    return fallback;
  });
}

function entryOf(tool: unknown, host: HostRules, isStrict: boolean, options: AdaptOptions): Entry {
  const given = valueAt(tool, ["name"]);
  const name = typeof given === "string" ? given : "";
  // A definition is rewritten once for each use, and reported once.
  const changes = new Map<string, AdaptChange>();
  const report: Report = (pointer, kind, message) =>
    changes.set(`${pointer} ${message}`, { tool: name, pointer, kind, message: printable(message, 300) });
  return { name, adapter: adaptTool(tool, host, options, report), isStrict, changes: [...changes.values()] };
}
