/** One difference between the input and the value made from it. */
export interface Change {
  /** A JSON Pointer into the input. It covers everything below it. */
  readonly pointer: string;
  readonly kind: "added" | "removed" | "replaced";
  /** For people; the wording may change. */
  readonly reason: string;
}

/** A valid value, and every way in which it differs from the input. */
export interface Outcome<T> {
  readonly value: T;
  readonly changes: readonly Change[];
}
