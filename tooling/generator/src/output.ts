import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

/** By path from the repository's root: a file's text, or a whole folder's files. */
export type Output = Map<string, string | Record<string, string>>;

const REPLACEABLE =
  /^(docs\/library\/methods\.md|packages\/all\/package\.json|packages\/(all|ext-[a-z-]+|\d{4}-\d\d-\d\d)\/src\/generated)$/;
const CREATABLE = /^packages\/\d{4}-\d\d-\d\d$/;

/** Writes everything beside the tree, then swaps it in by renaming. A failure undoes the swaps made so far. */
export function replace(root: string, output: Output): void {
  for (const path of output.keys()) {
    if (!REPLACEABLE.test(path) && !(CREATABLE.test(path) && !existsSync(join(root, path)))) {
      throw new Error(`${path} is not a path that the generator may write; a revision is named YYYY-MM-DD`);
    }
  }
  const stage = mkdtempSync(join(root, ".generate-"));
  const moves: [string, string][] = [];
  const move = (from: string, to: string): void => {
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
    moves.unshift([from, to]);
  };
  try {
    for (const [path, text] of filesOf(output)) {
      mkdirSync(dirname(join(stage, "new", path)), { recursive: true });
      writeFileSync(join(stage, "new", path), text);
    }
    for (const path of output.keys()) {
      if (existsSync(join(root, path))) move(join(root, path), join(stage, "old", path));
      move(join(stage, "new", path), join(root, path));
    }
  } catch (error) {
    for (const [from, to] of moves) renameSync(to, from);
    throw error;
  } finally {
    rmSync(stage, { recursive: true });
  }
}

/** The files that are missing, different, or in a generated folder without belonging there. */
export function drift(root: string, output: Output): string[] {
  const files = new Map(filesOf(output));
  const exists = (path: string): boolean => existsSync(join(root, path));
  const changed = [...files].filter(([path, text]) => !exists(path) || readFileSync(join(root, path), "utf8") !== text);
  const present = [...output]
    .filter(([path, content]) => typeof content !== "string" && exists(path))
    .flatMap(([folder]) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`));
  return [...changed.map(([path]) => path), ...present.filter((path) => !files.has(path))];
}

function filesOf(output: Output): [string, string][] {
  return [...output].flatMap(([path, content]): [string, string][] =>
    typeof content === "string"
      ? [[path, content]]
      : Object.entries(content).map(([name, text]) => [`${path}/${name}`, text]),
  );
}
