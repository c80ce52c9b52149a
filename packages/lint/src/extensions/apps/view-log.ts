import { McpUiDisplayMode } from "@mcp-schema/ext-apps";
import type { Field } from "../../field.js";
import type { Id } from "../../id.js";
import type { Line } from "../../line.js";
import type { Connection } from "../../state/connection.js";

/** What is known of a view since its `ui/initialize`, or since the last gap. What was not seen is undefined. */
export interface View {
  /** "loading" is before its `ui/initialize`. */
  phase?: "loading" | "opening" | "ready";
  /** The host's first line, if the view had said nothing by then. */
  hostSpokeAt?: Line["position"] | undefined;
  hasInput?: boolean;
  /** The view's own latest tool call, unless the host has sent input since. */
  call?: Id | undefined;
  viewModes?: ReadonlySet<unknown> | undefined;
  hostModes?: ReadonlySet<unknown> | undefined;
  mode?: string | undefined;
}

/** Whether the host sends this to the view unasked. The sandbox's own messages stop at the proxy. */
export function addressesView({ from, isResponse, method }: Line): boolean {
  return from === "server" && !isResponse && method?.startsWith("ui/notifications/sandbox-") === false;
}

/** The state of the channel between a view and its host. */
export class ViewLog {
  #view: View = {};
  #gaps = 0;
  #viewSpoke = false;

  view({ gaps }: Connection): View {
    if (gaps !== this.#gaps) this.#view = {};
    this.#gaps = gaps;
    return this.#view;
  }

  record(line: Line, connection: Connection): void {
    const view = this.view(connection);
    const { body } = line;
    if (addressesView(line) && !this.#viewSpoke && this.#gaps === 0) view.hostSpokeAt ??= line.position;
    if (line.from === "client") {
      this.#viewSpoke = true;
      view.hostSpokeAt = undefined;
    }
    if (line.misdirected) return;
    switch (`${line.kind} ${line.method}`) {
      case "notification ui/notifications/sandbox-proxy-ready":
        this.#view = { phase: "loading" };
        break;
      case "request ui/initialize":
        this.#view = { phase: "opening", hasInput: false, viewModes: modesIn(body.get("appCapabilities")) };
        break;
      case "notification ui/notifications/initialized":
        view.phase = "ready";
        // Input cannot come earlier, so its absence is known even where the transcript begins here.
        if (this.#gaps === 0) view.hasInput ??= false;
        break;
      case "result ui/initialize":
        recordContext(view, body.get("hostContext"));
        break;
      case "notification ui/notifications/host-context-changed":
        recordContext(view, body);
        break;
      case "result ui/request-display-mode":
        view.mode = modeOf(body.get("mode"));
        break;
      case "request tools/call":
        if (line.from === "client") view.call = line.id;
        break;
      case "notification ui/notifications/tool-input":
        view.hasInput = true;
        view.call = undefined;
    }
  }
}

function recordContext(view: View, context: Field): void {
  view.hostModes = modesIn(context) ?? view.hostModes;
  view.mode = modeOf(context.get("displayMode")) ?? view.mode;
}

export function modeOf({ value }: Field): string | undefined {
  return McpUiDisplayMode.safeFromValue(value).value;
}

function modesIn(owner: Field): Set<unknown> | undefined {
  const modes = owner.get("availableDisplayModes");
  return Array.isArray(modes.value) ? new Set(modes.items().flatMap((mode) => modeOf(mode) ?? [])) : undefined;
}
