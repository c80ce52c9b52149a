import type { Field } from "../../field.js";
import type { Check, Faults, Rule } from "../../rule.js";
import type { Connection } from "../../state/connection.js";
import { section } from "./source.js";
import { addressesView, modeOf, type View, ViewLog } from "./view-log.js";

const toolNotifications = section("notifications-host--view");
const displayModes = section("requirements");

function viewOf(connection: Connection): View {
  return connection.stateOf(ViewLog).view(connection);
}

/** The specification's lifecycle has the host send input again for a call that the view makes itself. */
const afterInput: Check = (_, { message, method }, connection) => {
  const { hasInput, call } = viewOf(connection);
  const isCalling = connection.requests.client.find(call)?.state === "open";
  return hasInput && !isCalling && message.get("method").fault(`"${method}" comes after the complete input`);
};

function switchFault(mode: Field, connection: Connection): Faults {
  const { viewModes, mode: current = "inline" } = viewOf(connection);
  const next = modeOf(mode) ?? current;
  const isUnlisted = !!viewModes?.size && !viewModes.has(next);
  return next !== current && isUnlisted && mode.fault(`the view did not list the mode ${mode.shown}`);
}

export const viewRules: readonly Rule[] = [
  {
    id: "apps-host-waits-for-initialized",
    level: "must",
    summary: "A host sends a view no request or notification before `ui/notifications/initialized`.",
    source: section("sandbox-proxy"),
    on: {
      message: (message, line, connection) => {
        const { phase, hostSpokeAt } = viewOf(connection);
        const problem = 'the view has not sent "ui/notifications/initialized" yet';
        // Until the view opens, the host's first lines might have been the end of a longer transcript.
        if (line.is("request", "ui/initialize") && hostSpokeAt !== undefined)
          return { position: hostSpokeAt, pointer: "/method", message: problem };
        return phase !== undefined && phase !== "ready" && addressesView(line) && message.get("method").fault(problem);
      },
    },
  },
  {
    id: "apps-tool-input-once",
    level: "must",
    summary: "`tool-input` comes at most once, but for a call of the view's own that is still open.",
    source: toolNotifications,
    on: { "notification ui/notifications/tool-input": afterInput },
  },
  {
    id: "apps-no-partial-after-input",
    level: "must",
    summary: "No `tool-input-partial` follows `tool-input`, with the same exception.",
    source: toolNotifications,
    on: { "notification ui/notifications/tool-input-partial": afterInput },
  },
  {
    id: "apps-input-before-result",
    level: "must",
    summary: "`tool-input` comes before `tool-result`.",
    source: toolNotifications,
    on: {
      "notification ui/notifications/tool-result": (_, { message }, connection) =>
        viewOf(connection).hasInput === false &&
        message.get("method").fault('the host has not sent "ui/notifications/tool-input"'),
    },
  },
  {
    id: "apps-display-mode-offered",
    level: "must",
    summary: "A view asks only for a mode in the host's `availableDisplayModes`.",
    source: displayModes,
    on: {
      "request ui/request-display-mode": (params, _, connection) => {
        const mode = params.get("mode");
        const isOffered = !modeOf(mode) || viewOf(connection).hostModes?.has(mode.value) !== false;
        return !isOffered && mode.fault(`the host does not offer the mode ${mode.shown}`);
      },
    },
  },
  {
    id: "apps-display-mode-declared",
    level: "must",
    summary: "A host switches only to a mode that the view listed, if it listed any.",
    source: displayModes,
    on: {
      "result ui/request-display-mode": (result, _, connection) => switchFault(result.get("mode"), connection),
      "notification ui/notifications/host-context-changed": (params, _, connection) =>
        switchFault(params.get("displayMode"), connection),
    },
  },
];
