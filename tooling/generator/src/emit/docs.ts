import type { Revision } from "../resources.js";
import { docComment } from "./syntax.js";

/** Hover docs. It tracks which texts were used, since one that was not is a typo or stale. */
export class Docs {
  readonly #revision: Revision;
  readonly #used = new Set<string>();

  constructor(revision: Revision) {
    this.#revision = revision;
  }

  forDefinition(name: string): string {
    const { model, summaries, notes } = this.#revision;
    if (!summaries[name]) throw new Error(`${model.revision}: summaries.json has no text for ${name}`);
    const anchor = notes.withoutAnchor?.includes(name) ? "" : `#${name.toLowerCase()}`;
    return this.#comment(
      [name],
      `@see https://modelcontextprotocol.io/specification/${model.revision}/schema${anchor}`,
    );
  }

  /** `owners` are the keys that the enclosing object goes by. */
  forField(owners: readonly string[], name: string): string {
    return this.#comment([...owners, "*"].map((owner) => `${owner}.${name}`));
  }

  assertAllUsed(): void {
    const { model, summaries, notes } = this.#revision;
    const unused = Object.keys({ ...summaries, ...notes.deprecated }).filter((key) => !this.#used.has(key));
    if (unused.length) throw new Error(`${model.revision}: nothing is named ${unused.join(", ")}`);
  }

  #comment(keys: readonly string[], link?: string): string {
    const { summaries, notes } = this.#revision;
    for (const key of keys) this.#used.add(key);
    const summary = keys.map((key) => summaries[key]).find(Boolean);
    const advice = keys.map((key) => notes.deprecated?.[key]).find(Boolean);
    return docComment([summary, advice && `@deprecated ${advice}`, link].filter((line) => line !== undefined));
  }
}
