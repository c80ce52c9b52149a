import { quote } from "@mcp-schema/core";
import { childPointer } from "@mcp-schema/core/internal";
import { mayBeRetried } from "../../convert/methods.js";
import { needsWrapping } from "../../convert/output-schema.js";
import { missingCapability } from "../capabilities.js";
import { type Link, PACE_MS } from "../link.js";
import { ToolNames } from "../listings.js";
import {
  type Fields,
  type Id,
  type Notification,
  type Request,
  type Response,
  stringAt,
  withId,
  withParams,
  withProgressToken,
} from "../message.js";
import type { Incoming } from "../peer.js";
import type { Progress } from "../progress.js";
import type { Session } from "./session.js";

/** All that `convertResult` asks of a tool is whether its output schema needs wrapping. */
const WRAPPED_TOOL = { name: "", outputSchema: {} };

interface Call {
  readonly incoming: Incoming;
  /** The first attempt, which each retry repeats. */
  request: Request;
  /** The id of the latest attempt. */
  attemptId?: Id;
  /** The ids of the current round's requests to the client. */
  questionIds: readonly Id[];
  rounds: number;
}

/** Carries the client's calls, and plays their `input_required` rounds out as requests to the client. */
export class Calls {
  /** The client saw their output schema wrapped, so their output must be wrapped to match. */
  readonly #wrappedTools = new ToolNames(({ outputSchema }) => needsWrapping(outputSchema));

  constructor(
    private readonly link: Link,
    private readonly session: Session,
    private readonly progress: Progress,
  ) {}

  start(incoming: Incoming): void {
    const request = this.link.toServer.request(incoming.request, { client: this.session.client });
    const call: Call = { incoming, request, questionIds: [], rounds: 0 };
    call.request = this.progress.follow(call, request);
    incoming.onCancel = (reason) => this.#release(call, reason);
    this.#attempt(call, call.request);
  }

  #attempt(call: Call, request: Request): void {
    const { server } = this.link;
    call.attemptId = server.nextId();
    server.ask(withId(request, call.attemptId), (response) => this.#onAnswer(call, response), call);
  }

  #onAnswer(call: Call, response: Response): void {
    const { client, server, toClient } = this.link;
    const { method } = call.request;
    const { result } = response;
    if (result?.resultType === "input_required" && mayBeRetried(server.protocol, method)) {
      call.incoming.attempt(client.protocol.errorCodes.internal, () => this.#beginRound(call, result));
    } else {
      const tool = this.#wrappedTools.includes(call.request) ? WRAPPED_TOOL : undefined;
      const answer = toClient.answer(method, response, { tool });
      if (method === "tools/list" && result && "result" in answer) this.#wrappedTools.note(result);
      call.incoming.answer(answer);
    }
    if (!call.incoming.isOpen) this.#release(call, undefined);
  }

  #beginRound(call: Call, { inputRequests, requestState }: Fields): void {
    const asked = Object.entries({ ...(inputRequests as Record<string, Notification>) });
    const obstacle = this.#obstacleTo(call, asked, requestState);
    if (obstacle !== undefined) {
      this.#fail(call, obstacle);
      return;
    }
    // All are converted before any is sent, so that the user is not asked in vain.
    const questions = asked.map(([key, request]) => ({ key, request: this.#toQuestion(key, request) }));
    const answers: [key: string, result: unknown][] = [];
    const retryIfAnswered = (): void => {
      if (answers.length < questions.length) return;
      const inputResponses = answers.length > 0 ? Object.fromEntries(answers) : undefined;
      this.#attempt(call, withParams(call.request, { inputResponses, requestState }));
    };
    call.rounds++;
    call.questionIds = questions.map(({ request }) => request.id);
    for (const { key, request } of questions) {
      const onAnswer = (response: Response): void => {
        const answer = response.error ? response : this.link.toServer.answer(request.method, response);
        if ("error" in answer && answer.error) {
          const reason = `the client failed to answer ${request.method}: ${answer.error.message}`;
          this.#fail(call, reason, { cause: answer.error });
          return;
        }
        answers.push([key, "result" in answer && answer.result]);
        retryIfAnswered();
      };
      this.link.client.ask(request, onAnswer, call);
    }
    const retryIfOpen = (): void => {
      if (call.incoming.isOpen) retryIfAnswered();
    };
    // A round with no question means that the server is busy.
    if (questions.length === 0 && !this.link.later(PACE_MS, retryIfOpen)) retryIfAnswered();
  }

  #obstacleTo(call: Call, asked: readonly [string, Notification][], requestState: unknown): string | undefined {
    const { client, server, maxOpenCalls, maxRounds } = this.link;
    if (asked.length === 0 && !requestState) return "the server requires input, but asks for nothing";
    if (call.rounds >= maxRounds) return `the server asks for input too often: maxRounds is ${maxRounds}`;
    if (client.outgoing.size + asked.length > maxOpenCalls) {
      return `the server has too many open questions: maxOpenCalls is ${maxOpenCalls}`;
    }
    for (const [key, request] of asked) {
      if (server.protocol.methods[stringAt(request, "method")]?.kind !== "input") {
        return `the server's input request ${quote(key)} is of no known kind`;
      }
      const missing = missingCapability(client.protocol, request, this.session.client.capabilities);
      if (missing) return `the server needs the capability ${quote(missing.join("."))}, which the client lacks`;
    }
    return undefined;
  }

  #toQuestion(key: string, request: Notification): Request {
    const id = this.link.client.nextId();
    const at = childPointer("/result/inputRequests", key);
    const question = this.link.toClient.request(request, { id, elicitationId: crypto.randomUUID() }, at);
    // No progress could reach the server, and two calls might bring the same token.
    return withProgressToken(question, undefined);
  }

  #fail(call: Call, reason: string, data?: object): void {
    this.#withdrawQuestions(call, "the call has failed");
    call.incoming.refuse(this.link.client.protocol.errorCodes.internal, reason, data);
    this.#release(call, undefined);
  }

  #release(call: Call, reason: string | undefined): void {
    this.#withdrawQuestions(call, reason);
    this.link.server.withdraw(call.attemptId, reason);
    this.progress.release(call.request);
  }

  #withdrawQuestions(call: Call, reason: string | undefined): void {
    for (const id of call.questionIds) this.link.client.withdraw(id, reason);
  }
}
