import type { Command } from "commander";
import type { Io } from "../io.js";

/** What each command gets from the program. */
export interface Context {
  readonly io: Io;
  /** The program's own module, which a command may run again in another process. */
  readonly entry: URL;
  finish(status: number): void;
}

/** How one command is called. Every run loads each of these, so its action imports the code that does the work. */
export interface Usage {
  readonly name: string;
  /** The first also stands in the program's own help. */
  readonly examples: readonly string[];
  /** Says what the exit status means, below the examples. */
  readonly exitHelp?: string;
  declare(command: Command, context: Context): void;
}

export const EXIT_HELP = `
Exit status:
  0  nothing is wrong, or only a "should" is broken
  1  a value is invalid, or a "must" is broken
  2  a wrong call, or something that could not be checked`;

export function closingHelp(examples: readonly string[], exitHelp: string | undefined): string {
  const lines = examples.map((line) => `  mcp-schema ${line}`);
  return ["\nExamples:", ...lines, ...(exitHelp ? [exitHelp] : [])].join("\n");
}
