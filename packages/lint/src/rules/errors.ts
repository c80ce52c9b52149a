import type { Line } from "../line.js";
import type { Check, Rule } from "../rule.js";
import type { Connection } from "../state/connection.js";

/** The codes that JSON-RPC reserves. MCP assigns its own at the upper end. */
const jsonRpcRange = { min: -32768, max: -32000 };

/** The lists in an error's `data` without which the client cannot act on it. */
function neededList(line: Line): string | undefined {
  if (line.isError("unsupportedVersion")) return "supported";
  return line.isError("urlElicitationRequired") ? "elicitations" : undefined;
}

/** An official extension is always known, so its codes count only for its own methods, or where the server declares it. */
function isAssigned(code: number, { protocol, known, vocabulary }: Line, { session }: Connection): boolean {
  const isIn = (codes: object = {}): boolean => Object.values(codes).includes(code);
  const owners = protocol.extensions.filter(({ errorCodes }) => isIn(errorCodes));
  if (owners.length === 0) return isIn(protocol.errorCodes) || isIn(protocol.retiredErrorCodes);
  const isOfficial = (id: string): boolean => vocabulary.official.some((extension) => extension.id === id);
  const declared = session.capabilities.server?.get("extensions");
  return owners.some(({ id }) => id === known?.extension || declared?.has(id) || !isOfficial(id));
}

/** Reports an unassigned code that lies below, within or above the range that MCP reserves. */
function unassignedCode(place: "below" | "within" | "above", problem: string): Check {
  return (error, line, connection) => {
    const [code, reserved] = [line.errorCode, line.protocol.reservedErrorCodes];
    if (code === undefined || !reserved || code < jsonRpcRange.min || code > jsonRpcRange.max) return undefined;
    const found = code < reserved.min ? "below" : code > reserved.max ? "above" : "within";
    return (
      found === place && !isAssigned(code, line, connection) && error.get("code").fault(`the code ${code} ${problem}`)
    );
  };
}

export const errorRules: readonly Rule[] = [
  {
    id: "error-code-undefined-reserved",
    level: "must",
    summary: "Only the specification gives out codes between -32099 and -32020.",
    source: "basic/index#error-codes",
    needs: "partitionedErrorCodes",
    on: { error: unassignedCode("within", "is reserved for the specification, which has not defined it") },
  },
  {
    id: "error-code-retired",
    level: "must",
    summary: "-32002 and -32042 belong to earlier revisions.",
    source: "basic/index#error-codes",
    needs: "partitionedErrorCodes",
    on: {
      error: (error, { errorCode = 0, protocol }) =>
        protocol.retiredErrorCodes.includes(errorCode) &&
        error.get("code").fault(`the code ${errorCode} is retired in this revision`),
    },
  },
  {
    id: "error-code-legacy-range",
    level: "should",
    summary: "The legacy codes between -32019 and -32000 are left unused.",
    source: "basic/index#error-codes",
    needs: "partitionedErrorCodes",
    on: { error: unassignedCode("above", "is in the legacy range, -32019 to -32000") },
  },
  {
    id: "error-code-jsonrpc-reserved",
    level: "should",
    summary: "An application picks its own codes from outside -32768 to -32000.",
    source: "basic/index#error-codes",
    needs: "partitionedErrorCodes",
    on: { error: unassignedCode("below", "is in the range that JSON-RPC reserves") },
  },
  {
    id: "error-data-matches-code",
    level: "must",
    summary: "Errors -32042, -32021, -32022 and those of an extension carry the `data` defined for them.",
    source: ({ elicitationIds }) =>
      elicitationIds ? "client/elicitation#url-elicitation-required-error" : "basic/index#error-codes",
    on: {
      error: (error, line) => {
        const data = error.get("data");
        const faults = line.decoded.bodyFaults.filter(({ pointer }) => pointer.startsWith(data.pointer));
        const list = data.get(neededList(line));
        return faults.length > 0 ? faults : list.listsNothing && list.fault(`"${list.key}" lists nothing`);
      },
    },
  },
  {
    id: "error-message-one-line",
    level: "should",
    summary: "An error's `message` is one line of text; detail goes in `data`.",
    source: "schema#error",
    on: {
      error: (error) => {
        const message = error.get("message");
        if (message.isEmpty) return message.fault("the message is empty");
        return (
          /[\n\r]/.test(message.string?.trim() ?? "") &&
          message.fault('the message runs over several lines; move the details to "data"')
        );
      },
    },
  },
];
