import { ValidationError } from "../errors.js";
import { extendProtocol } from "../extensions/extend.js";
import { copyJson, shallowCopy } from "../json/plain.js";
import type { Container } from "../json/value.js";
import { invalidArgument } from "../options.js";
import { guarded } from "../outcome.js";
import type { Protocol } from "../protocol/types.js";
import { explainAt, newReport } from "../shape/explain.js";
import { type NamedShape, shapeOf } from "../shape/shape.js";
import { valueAt } from "../value-at.js";
import { createRequest } from "./request.js";
import { bindDecodeResult } from "./result.js";
import type { MessageTypes, Question, ToRetry } from "./types.js";

interface InputRequired {
  readonly resultType: string;
  readonly inputRequests?: Readonly<Record<string, Question>>;
  readonly requestState?: string;
}

export function bindToRetry<Types extends MessageTypes>(base: Protocol): ToRetry<Types> {
  const decodeResult = bindDecodeResult(base);
  return (request, result, options) =>
    guarded(() => {
      const { resultType, inputRequests = {}, requestState } = decodeResult(request, result, options) as InputRequired;
      if (resultType !== "input_required") throw invalidArgument("toRetry takes a result that asks for input");
      if (options?.id === request.id) throw invalidArgument("a retry needs a new id");

      const { methods, definitions } = extendProtocol(base, options?.extensions);
      const answers = copyJson(options?.inputResponses ?? {}, options);
      const report = newReport(shapeOf(definitions.request), ["params", "inputResponses"]);
      const asked = Object.entries(inputRequests).map(([key, { method }]) => {
        const answer = valueAt(answers, [key]);
        report.owner = shapeOf(methods[method]?.results[0] as object) as NamedShape;
        explainAt(key, report.owner, answer, report);
        return [key, answer];
      });
      if (report.issues.length > 0) throw new ValidationError(report.issues);

      // An earlier round's answers and state are replaced, also by none.
      const params: Container = Object.assign(shallowCopy(request.params ?? {}), {
        inputResponses: asked.length > 0 ? Object.fromEntries(asked) : undefined,
        requestState,
      });
      return createRequest(base, request.method, params, options) as never;
    });
}
