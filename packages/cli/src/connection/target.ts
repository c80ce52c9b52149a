import { validateHeaderName, validateHeaderValue } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { UsageError } from "../errors.js";
import { credentialsIn } from "./credentials.js";
import { Redactor } from "./redactor.js";

/** The transport's own headers. A user's value for one would break the protocol, and is no secret. */
const RESERVED =
  /^(accept|content-(type|length)|transfer-encoding|connection|keep-alive|upgrade|expect|mcp-(protocol-version|session-id|method|name))$/;

export interface Program {
  readonly command: string;
  readonly args: readonly string[];
}

export interface Endpoint {
  /** Its credentials have moved into `headers`. */
  readonly url: URL;
  /** The user's, by lower-case name. */
  readonly headers: Readonly<Record<string, string>>;
}

/** The server that the command line names. */
export type Target = (Program | Endpoint) & {
  /** Safe to print. */
  readonly name: string;
  readonly redactor: Redactor;
};

export interface TargetOptions {
  readonly url?: string | undefined;
  readonly header?: readonly string[] | undefined;
}

/** No error here repeats an argument: a slip of the quotes puts a secret in any of them. */
export function targetOf(words: readonly string[], { url, header = [] }: TargetOptions): Target {
  const [command, ...args] = words;
  if (url !== undefined) {
    if (command === undefined) return endpointOf(url, header);
    throw new UsageError('give either --url or a command, and put each header in quotes: --header "Name: value"');
  }
  if (command === undefined) throw new UsageError("name the server: its command after --, or --url");
  if (/^https?:\/\//i.test(command)) throw new UsageError("put --url before the server's address");
  if (header.length > 0) throw new UsageError("--header goes with --url; a stdio server has no headers");
  return { command, args, name: command, redactor: new Redactor([]) };
}

function endpointOf(address: string, lines: readonly string[]): Target {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new UsageError("--url takes an address such as http://localhost:3000/mcp");
  }
  const fields = lines.map(parseHeader).filter(([name]) => !RESERVED.test(name));
  const login = [url.username, url.password].map((part) => percentDecode(part));
  if (login.some(Boolean) && !fields.some(([name]) => name === "authorization")) {
    fields.push(["authorization", `Basic ${Buffer.from(login.join(":")).toString("base64")}`]);
  }
  url.username = url.password = "";

  const headers: Record<string, string> = Object.create(null);
  for (const [name, value] of fields) {
    headers[name] = name in headers ? `${headers[name]}${name === "cookie" ? ";" : ","} ${value}` : value;
  }
  const redactor = new Redactor(credentialsIn(url, login, fields), fields);
  return { url, headers, name: redactor.hide(url.origin + url.pathname), redactor };
}

function parseHeader(line: string, index: number): [name: string, value: string] {
  const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(line)?.map((part) => part.trim()) ?? [];
  const refusal = (cause: string): UsageError => new UsageError(`--header number ${index + 1} ${cause}`);
  try {
    validateHeaderName(name);
  } catch {
    throw refusal('is not of the form "Name: value"');
  }
  try {
    validateHeaderValue(name, value);
  } catch {
    throw refusal("has a line break or another character that HTTP cannot carry");
  }
  return [name.toLowerCase(), value];
}
