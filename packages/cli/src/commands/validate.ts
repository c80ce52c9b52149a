import { forVersion, type McpSchemaError, MessageError, type Revision, ValidationError } from "@mcp-schema/all";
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
  const link = specificationLink(revision, `schema#${type.toLowerCase()}`);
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
  const link = specificationLink(revision, "schema");
  let unasked = 0;
  return {
    push(entry) {
      const { from, answers } = conversation.push(entry, stated);
      const request = answers ?? entry.envelope?.inResponseTo;
      const method = typeof request === "string" ? request : request?.method;
      // A method that the revision lacks is reported once, at the request.
      const isKnown = schema.methods.some((each) => each.method === method && each.kind !== "notification");
      if (!request && dig(entry.message, "result") !== undefined) unasked++;

      // The decoder would take a string for JSON text.
      const input = typeof entry.message === "string" ? JSON.stringify(entry.message) : entry.message;
      const requestFor = (): typeof request => (isKnown ? request : undefined);
      const outcomes = (from ? [from] : SIDES).map((side) =>
        schema.safeDecodeMessage(input, { from: side, requestFor, extensions }),
      );
      const [first] = outcomes;
      if (first && !first.ok && outcomes.every((outcome) => !outcome.ok)) {
        listener.problems(problemsOf(first.error, entry, link));
      }
    },
    end() {
      if (unasked === 0) return;
      listener.note(
        `${counted(unasked, "result")} had no request before it, so only what all results share was checked; ` +
          "add the request, or check the result itself with --type",
      );
    },
  };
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
