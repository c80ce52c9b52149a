import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Model } from "./model.js";

/** What `schema.json` does not say. */
export interface Notes {
  /** Advice for each deprecated definition or field, keyed like the summaries. */
  readonly deprecated?: Readonly<Record<string, string>>;
  /** Definitions that have no heading of their own on the specification's schema page. */
  readonly withoutAnchor?: readonly string[];
  /** Methods that this revision lacks, by the revision that has them, so that a refusal can say so. */
  readonly methodsElsewhere?: Readonly<Record<string, readonly string[]>>;
}

export interface Revision {
  readonly model: Model;
  /** Keyed `Tool`, `Tool.inputSchema`, `Tool.inputSchema.type`, or `*._meta` for every field of that name. */
  readonly summaries: Readonly<Record<string, string>>;
  readonly notes: Notes;
}

export function readJson<T>(path: string): T {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path))) as T;
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
}

export function resourceFolder(root: string, revision = ""): string {
  return join(root, "resources", "schema", revision);
}

export function readRevisions(root: string): Revision[] {
  const entries = readdirSync(resourceFolder(root), { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return names.sort().map((name) => {
    const folder = resourceFolder(root, name);
    const model = readJson<Model>(join(folder, "model.json"));
    if (model.revision !== name) throw new Error(`${folder} holds the model of ${model.revision}`);
    const notes = join(folder, "notes.json");
    return {
      model,
      summaries: readJson(join(folder, "summaries.json")),
      notes: existsSync(notes) ? readJson(notes) : {},
    };
  });
}
