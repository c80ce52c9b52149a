import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Revision } from "@mcp-schema/all";

const dataFolder = process.env.MCP_SCHEMA_DATA ?? "";

/** False when MCP_SCHEMA_DATA is unset. Once it is set, missing data fails the suite. */
export const hasData: boolean = dataFolder !== "";

export function dataPath(...segments: string[]): string {
  return join(dataFolder, ...segments);
}

/** Each official extension, with the revision whose definitions it uses. */
export const EXTENSIONS: Readonly<Record<ExtensionName, { revision: Revision }>> = {
  apps: { revision: "2025-11-25" },
  events: { revision: "2026-07-28" },
  skills: { revision: "2026-07-28" },
  tasks: { revision: "2026-07-28" },
};

export type ExtensionName = "apps" | "events" | "skills" | "tasks";

export function isExtension(name: string): name is ExtensionName {
  return name in EXTENSIONS;
}

/** The canonical file, or the one that we wrote for an extension that has none. */
export function schemaPath(name: Revision | ExtensionName): string {
  const own = resourcePath(name, "schema.json");
  if (existsSync(own)) return own;
  return dataPath(isExtension(name) ? "extensions" : "spec/schema", name, "schema.json");
}

export function resourcePath(name: Revision | ExtensionName, file = ""): string {
  const folder = isExtension(name) ? "extensions" : "schema";
  return fileURLToPath(new URL(`../../../resources/${folder}/${name}/${file}`, import.meta.url));
}

export function readJson<T>(path: string): T {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** The values of a JSON Lines file in the data folder; none without the folder, so that a skipped suite still loads. */
export function readLines<T>(file: string): T[] {
  if (!hasData) return [];
  const lines = readFileSync(dataPath(file), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** The `[subfolder, file]` pairs below a folder of the data; none without the data. */
export function listFiles(folder: string): [string, string][] {
  if (!hasData) return [];
  return readdirSync(dataPath(folder)).flatMap((subfolder) =>
    readdirSync(dataPath(folder, subfolder)).map((file): [string, string] => [subfolder, file]),
  );
}
