import { JSON_RPC_CODES } from "./codes.js";
import type { Method, MethodFacts, SomeDefinition } from "./method.js";
import type { GeneralDefinitions, Protocol, ProtocolMethod, Table, Traits } from "./types.js";

type Listed = "elsewhere" | "errorResponses" | "retiredErrorCodes" | "reservedErrorCodes" | "httpStatuses";

/** What generated code says of a protocol; whatever it leaves out, the protocol has none of. */
export interface ProtocolSource
  extends Partial<Pick<Protocol, Listed | "metaKeys" | "logLevels" | "movedSections" | "sideNames">> {
  readonly revision: string;
  readonly traits: Partial<Traits>;
  readonly methods: readonly Method[];
  readonly methodFacts?: Table<MethodFacts>;
  /** Beyond those of JSON-RPC. */
  readonly errorCodes?: Readonly<Record<string, number>>;
  readonly definitions: GeneralDefinitions;
}

/** `Exact` narrows the names that this protocol is known to have. */
export function defineProtocol<Exact extends Protocol = Protocol>(source: ProtocolSource): Exact {
  const { methods, methodFacts, errorCodes, errorResponses, httpStatuses, movedSections, ...plain } = source;
  const { result } = source.definitions;
  const byResultType = ([complete, other]: readonly SomeDefinition[]): Table<SomeDefinition> =>
    tableOf(complete && { complete }, other && { [source.traits.resultType ? "input_required" : "task"]: other });
  const rows = methods.map((row): [string, ProtocolMethod] => [
    row.method,
    { ...row, ...methodFacts?.[row.method], resultTypes: byResultType(row.results) },
  ]);
  return freezeData({
    elsewhere: {},
    retiredErrorCodes: [],
    metaKeys: {},
    logLevels: [],
    ...plain,
    methods: tableOf(Object.fromEntries(rows)),
    resultTypes: byResultType([result, result]),
    errorCodes: { ...JSON_RPC_CODES, ...errorCodes },
    errorResponses: tableOf(errorResponses),
    httpStatuses: tableOf(httpStatuses),
    movedSections: tableOf(movedSections),
    extensions: [],
    checks: [],
  }) as Protocol as Exact;
}

export function tableOf<Value>(...parts: (Table<Value> | undefined)[]): Table<Value> {
  return Object.assign(Object.create(null), ...parts);
}

/** Freezes a description, but not the schemas and definitions that it points to. */
export function freezeData<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value) || "~standard" in value) return value;
  Object.freeze(value);
  Object.values(value).forEach(freezeData);
  return value;
}
