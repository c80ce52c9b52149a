import { nameOf, UnavailableError, ValidationError } from "../errors.js";
import { hydrate } from "../hydrate.js";
import { snapshot } from "../json/copy.js";
import { isObject } from "../json/value.js";
import { limitsOf } from "../options.js";
import { guarded } from "../outcome.js";
import { explainAt, newReport } from "../shape/explain.js";
import { literal, type NamedShape, shapeOf } from "../shape/shape.js";
import { meantMember, union } from "../shape/union.js";
import { type Path, quote } from "../text.js";
import { type Protocol, type SomeDefinition, unavailable } from "./protocol.js";
import type { DecodeResult, MessageTypes, RequestLike, ResultOptions } from "./types.js";

export function resultDecoder<Types extends MessageTypes>(protocol: Protocol): DecodeResult<Types> {
  return (request: RequestLike, value: unknown, options?: ResultOptions): never =>
    guarded(() => {
      const { maxDepth } = limitsOf(options);
      const plain = snapshot(value, maxDepth);
      const results = resultsFor(protocol, request, options?.extensions);
      return hydrate(
        chooseResult(protocol, request, results, plain, options?.extensions, []),
        plain,
        maxDepth,
      ) as never;
    });
}

/** What may answer a request; nothing in particular for an extension's method. */
export function resultsFor(protocol: Protocol, request: RequestLike, extensions?: boolean): Results | undefined {
  const name = methodOf(request);
  const entry = protocol.methods.get(name);
  if (entry?.kind === "notification")
    throw new UnavailableError(`${quote(entry.method)} is a notification: it has no result`);
  if (!entry && !(extensions && typeof name === "string")) throw unavailable(protocol, nameOf(name));
  return entry;
}

interface Results {
  readonly kind: string;
  readonly results: readonly SomeDefinition[];
}

function methodOf(request: RequestLike): unknown {
  return typeof request === "string" ? request : request?.method;
}

/** The one definition that a result must meet. `path` leads to the result, for pointers. */
export function chooseResult(
  protocol: Protocol,
  request: RequestLike | undefined,
  entry: Results | undefined,
  value: unknown,
  extensions: boolean | undefined,
  path: Path,
): NamedShape {
  const ordinary = entry?.results[0] ?? protocol.result;
  const alternative = entry ? entry.results[1] : protocol.result;
  if (!isObject(value) || entry?.kind === "input") return shapeOf(ordinary);

  if (!protocol.hasResultType) {
    // A receiver may ignore the wish for a task and answer at once.
    if (!alternative || value.task === undefined || !asksForTask(request)) return shapeOf(ordinary);
    return meantMember(union(alternative, ordinary), value) as NamedShape;
  }

  const { resultType } = value;
  if (resultType === "complete") return shapeOf(ordinary);
  if (resultType === "input_required") {
    if (alternative) return shapeOf(alternative);
  } else if (extensions && typeof resultType === "string") return shapeOf(protocol.result);
  const report = newReport(shapeOf(ordinary), path);
  explainAt(
    "resultType",
    alternative ? literal("complete", "input_required") : literal("complete"),
    resultType,
    report,
  );
  throw new ValidationError(report.issues);
}

function asksForTask(request: RequestLike | undefined): boolean {
  return isObject(request) && isObject(request.params) && isObject(request.params.task);
}
