import { forVersion, type Revision } from "@mcp-schema/all";
import type { MessageError, Method } from "@mcp-schema/core";
import type { Side } from "./types.js";

export type Definition = Method["definition"];

/** What the linter needs of a revision's package, in one type for all revisions. */
export interface Vocabulary {
  readonly revision: Revision;
  readonly methods: ReadonlyMap<string, Method>;
  definition(name: string): Definition;
  /** Why the message does not decode, if it does not. A result is checked only as far as all results agree. */
  refusal(message: object, from: Side): MessageError | undefined;
}

const vocabularies = new Map<Revision, Vocabulary>();

export function vocabularyOf(revision: Revision): Vocabulary {
  const schema = forVersion(revision);
  const vocabulary = vocabularies.get(revision) ?? {
    revision,
    methods: new Map(schema.methods.map((method) => [method.method, method])),
    definition: schema.definition,
    refusal(message, from) {
      const decoded = schema.safeDecodeMessage(message, { from, extensions: true });
      return decoded.ok ? undefined : decoded.error;
    },
  };
  vocabularies.set(revision, vocabulary);
  return vocabulary;
}
