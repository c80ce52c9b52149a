import { getSystemErrorMap } from "node:util";

export const EXIT = { clean: 0, faulty: 1, unusable: 2 } as const;

/** A wrong call, or an input that cannot be checked at all. */
export class UsageError extends Error {}

/** The cause of a failure in words, without Node's code and system call. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno } = error as NodeJS.ErrnoException;
  return (errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1]) ?? error.message;
}
