import type { Definitions } from "../model.js";
import { errorCodesOf, errorResponsesOf, metaKeysOf, methodFactsOf, traitsOf } from "../protocol-facts.js";
import type { Revision } from "../resources.js";
import { literal, PURE, propertyKey } from "./syntax.js";

export const ENVELOPES: Readonly<Record<string, string>> = {
  request: "JSONRPCRequest",
  notification: "JSONRPCNotification",
  resultResponse: "JSONRPCResultResponse",
  errorResponse: "JSONRPCErrorResponse",
  result: "Result",
};

const PARAMS: Readonly<Record<string, string>> = {
  requestParams: "RequestParams",
  notificationParams: "NotificationParams",
};

export function hasEnvelopes(definitions: Definitions): boolean {
  return Object.values(ENVELOPES).every((name) => definitions[name]);
}

/** The `protocol` export, which needs `methods` and `revision` in scope. */
export function emitProtocol(revision: Revision): string {
  const { model, behaviour = {} } = revision;
  const errorCodes = errorCodesOf(revision);
  const metaKeys = metaKeysOf(revision);
  const { methodsElsewhere, retiredErrorCodes, reservedErrorCodes, httpStatuses, logLevels, movedSections } = behaviour;
  const data = {
    traits: traitsOf(revision),
    methodFacts: methodFactsOf(revision),
    elsewhere: methodsElsewhere,
    errorCodes,
    retiredErrorCodes,
    reservedErrorCodes,
    httpStatuses,
    metaKeys,
    logLevels,
    movedSections,
  };
  const general = Object.entries({ ...ENVELOPES, ...PARAMS }).filter(([, name]) => model.definitions[name]);
  const exactly = (table: Record<string, string | number>): string =>
    `{\n${Object.entries(table)
      .map(([key, value]) => `readonly ${propertyKey(key)}: ${literal(value)};`)
      .join("\n")}}`;
  return `/** How this revision behaves: its methods, results, error codes, reserved \`_meta\` keys and traits. */
export const protocol: core.Protocol & {
  readonly revision: ${literal(model.revision)};
  ${Object.entries({ errorCodes, metaKeys })
    .filter(([, table]) => Object.keys(table).length > 0)
    .map(([key, table]) => `readonly ${key}: ${exactly(table)};`)
    .join("\n")}
} = ${PURE} defineProtocol({
  revision,
  methods,
  ${JSON.stringify(data).slice(1, -1)},
  errorResponses: { ${errorResponsesOf(model.definitions).map(([code, name]) => `"${code}": ${name}`)} },
  definitions: { ${general.map(([key, name]) => `${key}: ${name}`)} },
});

`;
}
