import type { Fragment } from "../text/source.js";
import { locate, type Source } from "../text/source.js";
import { type Piece, readSource } from "../text/values.js";
import { addHeader, type HeaderMap, type HttpRequest, newHeaders } from "./http.js";
import { ShellCommand } from "./shell.js";

/** After nothing or a prompt, and before an option or an address. */
export const CURL_COMMAND =
  /^(?:\s*|[^{"`]{0,200}?(?:[$%>#❯)]\s*|➜.*\s))(?=curl(?:\.exe)?\s+(?:[-\\^`'"$\d]|https?:|localhost))/;

const VARIABLE_VALUE = /[:,]\s*\$[\w{(]+[})]?\s*[,}]/;
const BODY_OPTIONS = ["data", "data-raw", "data-binary", "data-ascii", "json"];
const SHORT_OPTIONS: Readonly<Record<string, string>> = {
  d: "data",
  H: "header",
  X: "request",
  b: "cookie",
  u: "user",
};
const VALUE_OPTIONS = [...BODY_OPTIONS, ...Object.values(SHORT_OPTIONS), "oauth2-bearer"];

/** The options that become a header. Only their secrecy matters, so they are not encoded as curl would. */
const CREDENTIALS: Readonly<Record<string, string>> = {
  cookie: "cookie",
  user: "authorization",
  "oauth2-bearer": "authorization",
};

/** A call of curl as a shell shows it, gathered line by line. */
export class CurlCommand {
  readonly #start: Fragment;
  readonly #shell = new ShellCommand();

  constructor(start: Fragment) {
    this.#start = start;
  }

  get source(): Source {
    return { ...this.#start, text: this.#shell.text };
  }

  /** Takes the next line, the first included, and says whether the command goes on. */
  push({ text, indent = 0 }: Fragment): boolean {
    return this.#shell.push(text, indent);
  }

  /** `server` stands in where the address is a variable. */
  read(server: string): HttpRequest {
    const [program, ...args] = this.#shell.words();
    const headers = newHeaders();
    let body: HttpRequest["body"];
    let isJson = false;
    for (const [name, value] of optionsIn(args)) {
      const [, header, content] = (name === "header" && /^([^:]+):(.*)$/s.exec(value)) || [];
      if (header && content) addHeader(headers, header.trim(), content.trim());
      if (Object.hasOwn(CREDENTIALS, name)) addHeader(headers, CREDENTIALS[name] as string, value);
      if (BODY_OPTIONS.includes(name)) body = this.#bodyOf(program === "curl.exe" ? fromPowerShell(value) : value);
      isJson ||= name === "json";
    }
    const url = args.find((word) => /^(?:https?:\/\/|localhost\b|\d+\.\d+\.\d+\.\d+)/.test(word));
    const host = url?.replace(/^https?:\/\/(?:[^/]*@)?|[/?].*/g, "");
    return { server: host ?? server, url, headers: withDefaults(headers, isJson), body };
  }

  #bodyOf(body: string): Piece | "unseen" {
    // From a file, from a variable, or with a variable in place of a value.
    if (!/^\s*[{[]/.test(body) || VARIABLE_VALUE.test(body)) return "unseen";
    const command = this.source;
    const offset = command.text.indexOf(body);
    const option = command.text.search(/\s(?:-\w*d|--data|--json)/) + 1;
    const [place] = locate(command, [{ offset: offset < 0 ? option : offset, length: 1 }]);
    const source = {
      text: body,
      line: place?.line ?? command.line,
      indent: (place?.column ?? 1) - 1,
      isDecoded: offset < 0,
    };
    return readSource(source, this.#start.fault);
  }
}

/** The options of `VALUE_OPTIONS` by their long names, as in `--data x`, `--data=x`, `-d x` and `-sdx`. */
function* optionsIn(args: readonly string[]): Generator<[name: string, value: string]> {
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    const [, name = "", attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? /^-[^-]*?([dHXbu])(.+)?$/s.exec(word) ?? [];
    const long = word.startsWith("--") ? name : (SHORT_OPTIONS[name] ?? "");
    const value = VALUE_OPTIONS.includes(long) ? (attached ?? args[++index]) : undefined;
    if (value !== undefined) yield [long, value];
  }
}

/** Windows PowerShell passes a quotation mark on only if it is escaped, even between single quotes. */
function fromPowerShell(body: string): string {
  return /^\s*\{\s*\\"/.test(body) ? body.replaceAll('\\"', '"') : body;
}

function withDefaults(headers: HeaderMap, isJson: boolean): HeaderMap {
  headers.accept ??= isJson ? "application/json" : "*/*";
  headers["content-type"] ??= isJson ? "application/json" : "application/x-www-form-urlencoded";
  return headers;
}
