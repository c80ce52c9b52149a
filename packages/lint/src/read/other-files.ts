import { parse } from "jsonc-parser";
import { Field } from "../field.js";
import type { Item, Reader } from "./formats/item.js";
import { type Line, unusableInput } from "./text/lines.js";

const MAX_CHARACTERS = 2 ** 20;
const SHOWS_MCP_VALUE = /"(?:jsonrpc|inputSchema)\\?"/;
/** Where hosts keep their servers by name. A plugin's file has them at its root. */
const SERVER_MAPS = [
  ["mcpServers"],
  ["servers"],
  ["context_servers"],
  ["mcp", "servers"],
  ["mcp.servers"],
  ["mcp"],
  [],
];
const HOW_TO_RECORD = ". To record its traffic, put `mcp-schema tap --out session.jsonl --` before its command";
const OPENING_FENCE = /^\s*```\w*/;
const ADDRESS_KEYS = ["url", "serverUrl", "httpUrl"];

/** Refuses a file that is about a server, and holds nothing that the protocol defines. Any other goes to `reader`. */
export function withoutOtherFiles(reader: Reader): Reader {
  /** Undefined once the file has shown itself to be neither. */
  let held: Line[] | undefined = [];
  let characters = 0;
  function* release(): Generator<Item> {
    const lines = held ?? [];
    held = undefined;
    for (const line of lines) yield* reader.push(line);
  }
  return {
    push(line) {
      if (!held) return reader.push(line);
      held.push(line);
      characters += line.text.length + 1;
      return characters > MAX_CHARACTERS || SHOWS_MCP_VALUE.test(line.text) ? release() : [];
    },
    *end() {
      const refusal = held && describe(held.map(({ text }) => text).join("\n"));
      if (refusal) throw unusableInput(refusal);
      yield* release();
      yield* reader.end();
    },
  };
}

/** It repeats nothing from the file, whose arguments and addresses often hold credentials. */
function describe(text: string): string | undefined {
  const root = leniently(text.replace(OPENING_FENCE, ""));
  const listed = root.get("servers").items()[0] ?? root;
  const entry = listed.has("server") ? listed.get("server") : listed;
  if (isRegistryEntry(entry)) {
    const how = howToCheck(entry.get("packages").hasContent, entry.get("remotes").hasContent);
    return `this is a registry's server.json, which holds no JSON-RPC message or tool and is not validated here. To check the server that it describes, run ${how}`;
  }
  const servers = [root, ...SERVER_MAPS.flatMap((path) => root.at(path).members())];
  const hasProgram = servers.some((server) => server.has("command"));
  const hasAddress = servers.some((server) => ADDRESS_KEYS.some((key) => server.has(key)));
  const isNamed = root.has("mcpServers") || root.get("servers").isObject || /^\[mcp_servers\./m.test(text);
  const mayBeValue = ["method", "result", "error", "params", "name"].some((key) => root.has(key));
  if (!isNamed && (mayBeValue || !(hasProgram || hasAddress))) return undefined;
  return `this is a host's configuration, which holds no JSON-RPC message or tool and is not validated here. To check a server that it names, run ${howToCheck(hasProgram, hasAddress)}${hasProgram || !hasAddress ? HOW_TO_RECORD : ""}`;
}

function isRegistryEntry(entry: Field): boolean {
  const name = entry.get("name").string;
  if (/\/server\.(?:schema\.)?json$/.test(entry.get("$schema").string ?? "")) return true;
  const isNamespaced = /^[\w-]+\.[\w.-]+\//.test(name ?? "") && entry.has("version");
  return name !== undefined && (isNamespaced || entry.has("packages") || entry.has("remotes"));
}

function howToCheck(hasProgram: boolean, hasAddress: boolean): string {
  const ways = [
    (hasProgram || !hasAddress) && "`mcp-schema check -- <its command and arguments>`",
    (hasAddress || !hasProgram) && "`mcp-schema check --url <its url>`",
  ];
  return ways.filter(Boolean).join(" or ");
}

/** Hosts allow comments and trailing commas, and a configuration with a slip in it is still one. */
function leniently(text: string): Field {
  try {
    return new Field(/^\s*[{/]/.test(text) ? parse(text) : undefined);
  } catch {
    // It is nested too deeply for this parser, which the reader will say.
    return new Field(undefined);
  }
}
