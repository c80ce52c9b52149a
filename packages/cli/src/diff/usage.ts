import { existsSync } from "node:fs";
import { isRevision, REVISIONS } from "@mcp-schema/all";
import { UsageError } from "../errors.js";
import type { Usage } from "../usage/help.js";
import { formatOption, parseRevision } from "../usage/options.js";

const LOOKS_LIKE_REVISION = /^\d{4}-\d\d-\d\d$/;

export const diffUsage: Usage = {
  name: "diff",
  examples: ["diff old.json new.json", "diff 2025-11-25 2026-07-28", "diff 2025-11-25 2026-07-28 CallToolResult"],
  exitHelp: `
Exit status:
  0  every change to a tool is compatible, or revisions were compared
  1  a change to a tool is breaking
  2  a change that cannot be decided, a file that cannot be used, or a wrong call`,
  declare: (command, { io, finish }) =>
    command
      .description("say what a change to a list of tools breaks, or list what differs between revisions")
      .argument("<from>", `a file of tools (- is standard input), or ${REVISIONS.join(" or ")}`, parseSide)
      .argument("<to>", "the same, for the later side", parseSide)
      .argument("[Definition]", "of revisions, only this definition and those that it uses")
      .addOption(formatOption())
      .option("--trusted", "give patterns with lookaround or backreferences as long as they take")
      .action(async (from, to, only, { format, trusted }) => {
        const { diffRevisions, diffToolFiles } = await import("./run.js");
        if (isRevision(from) && isRevision(to)) return finish(await diffRevisions(from, to, only, format, io));
        if (isRevision(from) || isRevision(to)) {
          throw new UsageError(`give two files of tools, or two revisions: exactly ${REVISIONS.join(" or ")}`);
        }
        if (only !== undefined) throw new UsageError("give two files of tools; a third argument is for revisions");
        finish(await diffToolFiles(from, to, format, { trusted }, io));
      }),
};

/** A date that names no file is meant as a revision. */
function parseSide(text: string): string {
  return LOOKS_LIKE_REVISION.test(text) && !existsSync(text) ? parseRevision(text) : text;
}
