export interface AdaptChange {
  /** The tool's name on the server. */
  readonly tool: string;
  /** JSON Pointer into the server's tool. */
  readonly pointer: string;
  /**
   * - `rewritten`: the host refuses this part, so it is written another way.
   * - `renamed`: the model knows the tool or the parameter by another name.
   * - `described`: a constraint is only in the description, and `fromModel` enforces it.
   * - `json-text`: the model writes this value as JSON in a string.
   * - `lost`: the schema invites undeclared properties, which the model cannot send.
   * - `not-strict`: the request has no room for one more strict tool like this one.
   * - `unusable`: this part cannot be read, and is left out.
   */
  readonly kind: "rewritten" | "renamed" | "described" | "json-text" | "lost" | "not-strict" | "unusable";
  readonly message: string;
}

export type Report = (pointer: string, kind: AdaptChange["kind"], message: string) => void;
