import type { Field } from "../../field.js";
import type { Line } from "../../line.js";
import type { Memory, Recent } from "../../state/memory.js";

/** One entry for a skill. The files that it lists share it, so that a later entry outdates them all at once. */
interface Entry {
  isCurrent: boolean;
}

/** What an entry says about one file. */
interface ListedFile {
  readonly entry: Entry;
  readonly size: number | undefined;
  readonly digest: string | undefined;
}

/** What the server has said of its skills, by URI, until it announces a change. */
export class SkillLog {
  readonly #skills: Recent<string, { readonly entry: Entry; readonly frontmatter: unknown }>;
  readonly #files: Recent<string, ListedFile>;

  constructor(memory: Memory) {
    this.#skills = memory.recent({ onForget: ({ entry }) => Object.assign(entry, { isCurrent: false }) });
    this.#files = memory.recent({ entries: 100_000 });
  }

  fileAt(uri: string | undefined): ListedFile | undefined {
    const file = this.#files.get(uri);
    return file?.entry.isCurrent ? file : undefined;
  }

  /** Undefined unless the URI is that of a skill's `SKILL.md`. */
  frontmatterAt(uri: string | undefined): unknown {
    return this.#skills.get(uri)?.frontmatter;
  }

  record(line: Line): void {
    if (line.is("notification", "notifications/resources/list_changed")) this.forget();
    const updated = line.is("notification", "notifications/resources/updated") && line.body.get("uri").string;
    if (updated) {
      this.#files.delete(updated);
      this.#drop(updated);
    }
    for (const skill of line.decoded.parts.get("Skill") ?? []) this.#add(skill);
  }

  forget(): void {
    this.#skills.forgetAll();
    this.#files.forgetAll();
  }

  #add(skill: Field): void {
    const uri = skill.get("uri").string;
    if (uri === undefined) return;
    this.#drop(uri);
    const entry = { isCurrent: true };
    const frontmatter = skill.get("frontmatter");
    this.#skills.set(uri, { entry, frontmatter: frontmatter.value }, frontmatter.weight);
    for (const file of skill.get("resources").items()) {
      const address = file.get("uri").string;
      const listed = { entry, size: file.get("size").number, digest: file.get("digest").string };
      if (address !== undefined) this.#files.set(address, listed, listed.digest?.length);
    }
  }

  #drop(uri: string): void {
    const skill = this.#skills.get(uri);
    if (skill) skill.entry.isCurrent = false;
    this.#skills.delete(uri);
  }
}
