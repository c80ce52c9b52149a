import type { Failure } from "../connection/connection.js";
import { UsageError } from "../errors.js";

/** Part of the check could not be done, and an error that it has found may be the cause. */
export class IncompleteCheck extends UsageError {
  constructor(
    message: string,
    readonly failure?: Failure,
  ) {
    super(message);
  }
}
