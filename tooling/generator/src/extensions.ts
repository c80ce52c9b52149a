import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Definitions, Method, Model, Side } from "./model.js";
import { type Notes, readJson, resourceFolder } from "./resources.js";

/** The format of `extension.json`: what an extension's schema does not say. */
export interface ExtensionFacts {
  readonly id: string;
  readonly version: string;
  /** The revision whose definitions it uses. */
  readonly buildsOn: string;
  /** The address of its prose. */
  readonly specification: string;
  /** For methods that travel on a channel of their own, not on the revision's: what each side is called there. */
  readonly channel?: Readonly<Record<Side, string>>;
  /** The methods of each side. A channel may also have the revision's, in either direction. */
  readonly sends: Readonly<Record<Side, readonly string[]>>;
  /** By method: core's `MethodFacts`, as in a revision's `protocol.json`. */
  readonly methods?: Readonly<Record<string, Readonly<Record<string, string | true | readonly string[]>>>>;
  /** By the name of an error code: the definition of its whole response. */
  readonly errors?: Readonly<Record<string, string>>;
  /** By the definition of a result with a `resultType` of its own: the methods that it may answer. */
  readonly results?: Readonly<Record<string, readonly string[]>>;
  /** By a method of the revision, then by a key of its `params`: a definition that the value also has to meet. */
  readonly fields?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

/** The format of an extension's `model.json`. */
export interface ExtensionModel {
  readonly definitions: Definitions;
  /** The revision's definitions of which the schema has a copy. */
  readonly copies: readonly string[];
  readonly methods: readonly Method[];
}

export interface Extension {
  /** Of its folder. Its package is `ext-<name>`. */
  readonly name: string;
  readonly facts: ExtensionFacts;
  readonly model: ExtensionModel;
  readonly summaries: Readonly<Record<string, string>>;
  readonly notes: Notes;
}

export function extensionFolder(root: string, name = ""): string {
  return join(root, "resources", "extensions", name);
}

export function readFacts(folder: string): ExtensionFacts {
  return readJson(join(folder, "extension.json"));
}

export function readBaseModel(folder: string): Model {
  return readJson(join(resourceFolder(join(folder, "../../.."), readFacts(folder).buildsOn), "model.json"));
}

export function readExtensions(root: string): Extension[] {
  if (!existsSync(extensionFolder(root))) return [];
  const entries = readdirSync(extensionFolder(root), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const folders = entries.map(({ name }) => extensionFolder(root, name));
  return folders.sort().map((folder) => ({
    name: basename(folder),
    facts: readFacts(folder),
    model: readJson(join(folder, "model.json")),
    summaries: readJson(join(folder, "summaries.json")),
    notes: existsSync(join(folder, "notes.json")) ? readJson(join(folder, "notes.json")) : {},
  }));
}
