import { show } from "../field.js";
import { each, type Rule } from "../rule.js";

const maxNameLength = 64;

/** What other protocols and model APIs call a call's `arguments`. */
const otherWordsForArguments = ["args", "input", "parameters", "params"];

/** Gives one text for `isError`, `is_error` and `IsError`. */
function lettersOf(key: string): string {
  return key.replace(/[_-]/g, "").toLowerCase();
}

/** Gives one text for "notifications/tools/list_changed" and "tool.listChanged". */
function gistOf(method: string): string {
  return lettersOf(method.replace(/^notifications?[/.]/, "").replace(/s?[/.]/g, ""));
}

/** Names that a peer silently ignores, since unknown ones are legal. */
export const spellingAdvice: readonly Rule[] = [
  {
    id: "field-spelling",
    level: "should",
    summary: "A field of the protocol is spelt as the schema has it: `isError`, not `is_error`.",
    source: "basic/index#schema",
    on: {
      message: (_, { decoded }) =>
        decoded.undeclared.map(({ member, declared }) => {
          // A null is an unset field that was written out, and loses nothing.
          if (member.value === null || member.key.length > maxNameLength) return undefined;
          const isArguments = member.parent?.key === "params" && otherWordsForArguments.includes(member.key);
          const letters = isArguments ? "arguments" : lettersOf(member.key);
          const meant = [...declared.keys()].find((key) => lettersOf(key) === letters && !member.parent?.has(key));
          return meant !== undefined && member.fault(`peers ignore ${show(member.key)}; write "${meant}"`);
        }),
    },
  },
  {
    id: "method-spelling",
    level: "should",
    summary: "A method of the protocol is spelt in full: `notifications/initialized`, not `initialized`.",
    source: "basic/index#schema",
    on: each(["request", "notification"], (_, { known, method = "", message, vocabulary }) => {
      if (known || method.length > maxNameLength) return undefined;
      const gist = gistOf(method);
      const meant = vocabulary.methods.find((entry) => gistOf(entry.method) === gist);
      return meant && message.get("method").fault(`peers do not know ${show(method)}; write "${meant.method}"`);
    }),
  },
];
