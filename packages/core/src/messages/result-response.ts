import { withDefaults } from "../definition.js";
import { UnavailableError, ValidationError } from "../errors.js";
import { extendProtocol, letsAnythingThrough } from "../extensions/extend.js";
import { tryHydrate } from "../hydrate.js";
import { type Intake, intake } from "../json/copy.js";
import { rememberLength } from "../json/extent.js";
import type { Container } from "../json/value.js";
import type { Known } from "../known.js";
import { invalidArgument, limitsOf, UNLIMITED } from "../options.js";
import { guarded } from "../outcome.js";
import type { Protocol } from "../protocol/types.js";
import type { Pass, Reader } from "../read.js";
import { issuesOf } from "../shape/explain.js";
import { type NamedShape, shapeOf } from "../shape/shape.js";
import { quote } from "../text.js";
import { checkAnswerable, checkResult, chooseResult, entryOf } from "./choose-result.js";
import { isId } from "./envelope.js";
import { fillIn } from "./fill-in.js";
import type { AnswerableRequest, AnswerOptions, MessageTypes, ToResultResponse } from "./types.js";

/** The generated reader of a result response takes the reader of its result. */
type ResponseReader = (input: unknown, room: number, pass: Pass, readResult: Reader) => unknown;

/** Hydrates a sound envelope with its concrete result, or gives undefined where the result is invalid. */
export function hydrateResponse(
  protocol: Protocol,
  result: NamedShape,
  message: Container,
  maxDepth: number,
  text: string | undefined,
  known: Known | undefined,
): unknown {
  const readResponse: ResponseReader = shapeOf(protocol.definitions.resultResponse).read;
  const read: Reader = (input, room, pass) => {
    const response = readResponse(input, room, pass, result.read);
    // A relay will put the result into another response and write it.
    if (text && !pass.unsafe) rememberLength(message.result as Container, text.length, room - 1);
    return response;
  };
  return tryHydrate(read, message, maxDepth, text, known);
}

export function bindToResultResponse<Types extends MessageTypes>(base: Protocol): ToResultResponse<Types> {
  return (request: AnswerableRequest, value: unknown, options?: AnswerOptions): never =>
    guarded(() => {
      const protocol = extendProtocol(base, options?.extensions);
      const isOpen = letsAnythingThrough(options?.extensions);
      const { maxDepth } = limitsOf(options);
      const id = request?.id;
      if (!isId(id)) throw invalidArgument("toResultResponse takes a request whose id is a string or a safe integer");
      checkAnswerable(protocol, request, isOpen);
      if (entryOf(protocol, request)?.kind === "input") {
        throw new UnavailableError(`${quote(request.method)} is answered in inputResponses, not by a response`);
      }
      const taken = intake(value, maxDepth);
      const {
        plain: given,
        known,
        length,
      } = options?.serverInfo === undefined ? taken : withServerInfo(protocol, request, taken, options.serverInfo);
      // What the general result fills in is all that any result does: the `resultType` of an ordinary one.
      const plain = withDefaults(shapeOf(protocol.definitions.result), given);
      const result = chooseResult(protocol, request, plain, isOpen, []);
      const message = { jsonrpc: "2.0", id, result: plain };
      const response = hydrateResponse(protocol, result, message, maxDepth + 1, undefined, known);
      if (!response) throw new ValidationError(issuesOf(result, plain));
      checkResult(protocol, request, plain, []);
      if (length) rememberLength(message, length, maxDepth + 1);
      return response as never;
    });
}

/** A revision carries it in every result's `_meta`, or else in the answer to the handshake alone. */
function withServerInfo({ metaKeys }: Protocol, request: AnswerableRequest, result: Intake, info: unknown): Intake {
  const path = metaKeys.serverInfo ? ["_meta", metaKeys.serverInfo] : request.method === "initialize" && ["serverInfo"];
  if (!path) return result;
  const { plain, known = result.known, length } = intake(info, UNLIMITED);
  if (known !== result.known) for (const [source, record] of result.known ?? []) known?.set(source, record);
  return { plain: fillIn(result.plain, path, plain, known), known, length: length && result.length };
}
