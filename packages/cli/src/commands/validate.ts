import { forVersion, type McpSchemaError, MessageError, type Revision, ValidationError } from "@mcp-schema/all";
import type { Method } from "@mcp-schema/core";
import { unknownName } from "../names.js";
import type { FormatName } from "../output/format.js";
import { counted } from "../output/text.js";
import { type Listener, type Problem, specificationLink } from "../problem.js";
import { Conversation } from "../traffic/conversation.js";
import { asMessages, asValue, dig, type Entry, SIDES, type Side, within } from "../traffic/entry.js";
import type { Check } from "../traffic/session.js";
import { checkFiles } from "./check-files.js";

export interface ValidateOptions {
  readonly revision?: Revision;
  readonly type?: string;
  readonly from?: Side;
  readonly extensions?: boolean;
  readonly format: FormatName;
}

/** Where a refusal that carries no pointer lies, by its JSON-RPC code. */
const POINTERS: Readonly<Record<number, string>> = {
  [-32601]: "/method",
  [-32022]: "/params/_meta/io.modelcontextprotocol~1protocolVersion",
};

export function validate(paths: readonly string[], options: ValidateOptions): Promise<number> {
  const { revision, type, format } = options;
  if (type === undefined) {
    const start = (chosen: Revision, listener: Listener): Check => checkMessages(chosen, options, listener);
    return checkFiles(paths, { revision, format, noun: "message", read: asMessages, start });
  }
  const start = (chosen: Revision, listener: Listener): Check => checkValues(chosen, type, listener);
  return checkFiles(paths, { revision, format, noun: "value", read: (piece) => [asValue(piece)], start });
}

function checkValues(revision: Revision, type: string, listener: Listener): Check {
  const schema = forVersion(revision);
  const names: readonly string[] = schema.definitionNames;
  if (!names.includes(type)) throw unknownName(`${revision} has no definition`, type, names);
  const definition = schema.definition(type);
  const link = definitionLink(revision, type);
  return {
    push(entry) {
      const outcome = definition.safeFromJson(entry.source.text);
      if (!outcome.ok) listener.problems(problemsOf(outcome.error, entry, link));
    },
    end() {},
  };
}

function checkMessages(revision: Revision, { from: stated, extensions }: ValidateOptions, listener: Listener): Check {
  const schema = forVersion(revision);
  const conversation = new Conversation(revision);
  const methods = new Map<unknown, Method>(schema.methods.map((each) => [each.method, each]));
  let unasked = 0;
  return {
    push(entry) {
      const { from, answers } = conversation.push(entry, stated);
      const request = answers ?? entry.envelope?.inResponseTo;
      // A method that the revision lacks has no result to hold a response to; it is reported at the request.
      const result = methods.get(typeof request === "string" ? request : request?.method)?.results[0];
      const isResult = dig(entry.message, "result") !== undefined;
      if (isResult && !request) unasked++;

      // The decoder would take a string for JSON text.
      const input = typeof entry.message === "string" ? JSON.stringify(entry.message) : entry.message;
      const requestFor = (): typeof request => result && request;
      const outcomes = (from ? [from] : SIDES).map((side) =>
        schema.safeDecodeMessage(input, { from: side, requestFor, extensions }),
      );
      const [first] = outcomes;
      if (first && !first.ok && outcomes.every((outcome) => !outcome.ok)) {
        const definition = methods.get(dig(entry.message, "method"))?.definition ?? (isResult ? result : undefined);
        listener.problems(
          problemsOf(first.error, entry, definitionLink(revision, definition?.name ?? "JSONRPCMessage")),
        );
      }
    },
    end() {
      if (unasked === 0) return;
      listener.note(
        `no request was seen for ${counted(unasked, "result")}, so only the fields common to all results were checked; ` +
          "add the requests, or check each result on its own with --type",
      );
    },
  };
}

function definitionLink(revision: Revision, name: string): string {
  return specificationLink(revision, `schema#${name.toLowerCase()}`);
}

function problemsOf(error: McpSchemaError, entry: Entry, link: string): Problem[] {
  const cause = error instanceof MessageError ? error.cause : error;
  const pointer = (error instanceof MessageError && POINTERS[error.rpcCode]) || "";
  const issues = cause instanceof ValidationError ? cause.issues : [{ pointer, message: cause.message }];
  return issues.map((issue) => ({
    rule: "schema",
    level: "must",
    message: issue.message,
    from: entry.envelope?.from,
    link,
    ...within(entry, issue.pointer),
  }));
}
