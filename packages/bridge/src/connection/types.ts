import type * as oldSchema from "@mcp-schema/2025-11-25";
import type * as newSchema from "@mcp-schema/2026-07-28";
import type { ExtensionsOption, JsonObject, ParseOptions } from "@mcp-schema/core";
import type { Change } from "../change.js";
import type { RepairOptions } from "../repair/repair.js";
import type { Revision } from "../revisions.js";

export interface BridgeOptions<
  Client extends Revision = Revision,
  Server extends Revision = Revision,
  Extensions extends ExtensionsOption = ExtensionsOption,
  Invalid extends InvalidOption = "refuse",
> extends ParseOptions {
  /** The revision that the client speaks. */
  readonly client: Client;
  /** The revision that the server speaks. */
  readonly server: Server;
  /** A `versionMap` with the other versions that a handshake may agree on. Default: only the revision itself. */
  readonly versions?: ((version: string) => Revision) | undefined;
  /** The extensions whose messages and capabilities cross; `true` for any. Default: `true` between equal revisions, else none. */
  readonly extensions?: Extensions | undefined;
  /** With `"pass"`, an invalid message goes on if its JSON-RPC envelope is sound. Default: `"refuse"`. */
  readonly invalid?: Invalid | undefined;
  /** Mend an invalid message as `repair` does, before refusing it or passing it on. Default: false. */
  readonly repair?: boolean | Pick<RepairOptions, "dropInvalidItems"> | undefined;
  /** How many requests of one side may be open, and how many resources subscribed to. Default: 10,000. */
  readonly maxOpenCalls?: number | undefined;
  /** How many `input_required` rounds one call may take. Default: 100. */
  readonly maxRounds?: number | undefined;
  /**
   * Lets the bridge wait, such as before a retry: call `resume` after that time, and send what it returns. It is
   * harmless to call it late, or after `close`. Default: the bridge never waits.
   */
  setTimer?(milliseconds: number, resume: () => Step<Client, Server, Extensions, Invalid>): void;
}

export type InvalidOption = "refuse" | "pass";
export type AnyBridgeOptions = BridgeOptions<Revision, Revision, ExtensionsOption, InvalidOption>;

/** With `invalid: "pass"`: the message goes on with the fault that `reason` names. */
export interface PassedFault extends Omit<Change, "kind"> {
  readonly kind: "kept";
  readonly cause: "invalid";
}

type IfPassing<Invalid, T> = Invalid extends "pass" ? T : never;

export interface BridgeChange extends Change {
  /**
   * - `"conversion"`: the other revision says this differently.
   * - `"repair"`: the message was invalid, and the option `repair` mended it.
   * - `"loss"`: this was invalid, cannot cross or is past a limit.
   * - `"unwanted"`: the other side did not ask for this, or no longer waits for it.
   */
  readonly cause: "conversion" | "repair" | "loss" | "unwanted";
}

interface Messages {
  "2025-11-25": {
    client: oldSchema.ClientMessage;
    server: oldSchema.ServerMessage;
    call: oldSchema.JSONRPCRequest | oldSchema.JSONRPCNotification;
  };
  "2026-07-28": {
    client: newSchema.ClientMessage;
    server: newSchema.ServerMessage;
    call: newSchema.JSONRPCRequest | newSchema.JSONRPCNotification;
  };
}

type ExtensionCall<In extends Revision, Extensions> = Extensions extends false ? never : Messages[In]["call"];

/** What one call makes of a message. Send each list in its order. */
export interface Step<
  Client extends Revision = Revision,
  Server extends Revision = Revision,
  Extensions extends ExtensionsOption = ExtensionsOption,
  Invalid extends InvalidOption = "refuse",
> {
  readonly toClient: readonly (
    | Messages[Client]["server"]
    | ExtensionCall<Client, Extensions>
    | IfPassing<Invalid, JsonObject>
  )[];
  readonly toServer: readonly (
    | Messages[Server]["client"]
    | ExtensionCall<Server, Extensions>
    | IfPassing<Invalid, JsonObject>
  )[];
  readonly changes: readonly (BridgeChange | IfPassing<Invalid, PassedFault>)[];
}

export interface ServerMessageOptions {
  /** Over HTTP: the id of the request in whose response the message arrived. */
  readonly relatedRequestId?: string | number | undefined;
}

export interface Bridge<
  Client extends Revision = Revision,
  Server extends Revision = Revision,
  Extensions extends ExtensionsOption = ExtensionsOption,
  Invalid extends InvalidOption = "refuse",
> {
  /** Takes one message as JSON text, bytes, a plain value or a record. */
  fromClient(message: unknown): Step<Client, Server, Extensions, Invalid>;
  /** Takes one message as JSON text, bytes, a plain value or a record. */
  fromServer(message: unknown, options?: ServerMessageOptions): Step<Client, Server, Extensions, Invalid>;
  /** Answers and cancels what is open. The errors give `reason`, as do those for any later request. */
  close(reason?: string): Step<Client, Server, Extensions, Invalid>;
  /** For a message of `toClient`: the id of the client's request in whose HTTP response it belongs, if any. */
  relatedRequestId(message: object): string | number | undefined;
  /** How many of the client's requests await their answer, not counting `subscriptions/listen`. */
  readonly unanswered: number;
  /** How many entries the bridge holds for requests, rounds and subscriptions; 0 when all have ended. */
  readonly size: number;
}
