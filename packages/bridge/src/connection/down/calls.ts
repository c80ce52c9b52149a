import { URLElicitationRequiredError } from "@mcp-schema/2025-11-25";
import { childPointer, isObject } from "@mcp-schema/core/internal";
import { mayBeRetried } from "../../convert/methods.js";
import { type Link, PACE_MS } from "../link.js";
import { ToolNames, taskSupportOf, withoutTaskSupport } from "../listings.js";
import { reaches } from "../log-level.js";
import {
  type Answer,
  type Fields,
  type Id,
  type Notification,
  type Request,
  type Response,
  withId,
  withProgressToken,
} from "../message.js";
import type { Incoming } from "../peer.js";
import type { Progress } from "../progress.js";
import type { Call, Question } from "./call.js";
import { Questions } from "./questions.js";
import { type Round, Rounds } from "./rounds.js";
import type { Session } from "./session.js";

/** Carries the client's calls, and turns the server's questions into `input_required` rounds on them. */
export class Calls {
  readonly taskOnlyTools = new ToolNames((tool) => taskSupportOf(tool) === "required");
  readonly #running = new Map<Id, Call>();
  readonly #rounds = new Rounds();
  readonly #questions: Questions;

  constructor(
    private readonly link: Link,
    private readonly session: Session,
    private readonly progress: Progress,
  ) {
    this.#questions = new Questions(link, session, this.#running);
  }

  get size(): number {
    return this.#running.size + this.#rounds.size + this.#questions.size;
  }

  /** `request` is the client's, converted. */
  start(incoming: Incoming, request: Request): void {
    if (this.session.runsToolsAsTasks && this.taskOnlyTools.includes(request)) {
      incoming.refuse(
        this.link.client.protocol.errorCodes.internal,
        "this tool runs only as a task, which cannot cross",
      );
      return;
    }
    const latest = incoming.request;
    const call: Call = { incoming, latest, request, serverId: undefined, answer: undefined, consents: [], rounds: 0 };
    call.request = this.progress.follow(call, request);
    this.session.compareCapabilities(latest);
    this.#attach(call, incoming);
    this.#advance(call, []);
  }

  isRetry(method: string, params: Fields | undefined): boolean {
    return params?.requestState !== undefined && mayBeRetried(this.link.client.protocol, method);
  }

  /** Hands a retry's answers to the server, and goes on with its call. A faulty retry leaves the round open. */
  resume(incoming: Incoming): void {
    const { client, toServer } = this.link;
    const round = this.#rounds.find(incoming.request);
    if (!round) {
      incoming.refuse(client.protocol.errorCodes.invalidParams, "requestState is unknown, used, or for another call");
      return;
    }
    const responses = { ...(incoming.request.params?.inputResponses as Fields) };
    const replies = [...round.questions].map(([key, question]) => {
      const at = childPointer("/params/inputResponses", key);
      const response = responses[key];
      return { question, at, result: isObject(response) && toServer.result(question.request.method, response, {}, at) };
    });
    for (const key of Object.keys(responses).filter((each) => !round.questions.has(each))) {
      this.link.outbox.drop("unwanted", "this answers no question", childPointer("/params/inputResponses", key));
    }
    const { call } = round;
    const unanswered: Question[] = [];
    this.#rounds.close(round);
    this.#attach(call, incoming);
    for (const { question, at, result } of replies) {
      if (question.asker?.isOpen === false) {
        if (result) this.link.outbox.drop("unwanted", "the server no longer waits for this answer", at);
      } else if (!result) unanswered.push(question);
      else if (question.asker) question.asker.answer({ result });
      else if (result.action !== "accept") this.#giveUp(call, "the user declined what the call requires");
    }
    this.#advance(call, unanswered);
  }

  continuesRound(request: Request): boolean {
    return this.#rounds.find(request) !== undefined;
  }

  makeRoomForQuestion(): boolean {
    const isFull = (): boolean => this.link.server.incoming.size >= this.link.maxOpenCalls;
    this.#evictWhile(isFull);
    return !isFull();
  }

  /** Takes a server's question. */
  ask(asker: Incoming, origin: Id | undefined): void {
    // The client has no way to report progress on it.
    const request = this.link.toClient.request(withProgressToken(asker.request, undefined));
    const question = { request, asker, owner: this.#running.get(origin as Id) };
    asker.onCancel = () => this.#questions.remove(question);
    this.#place(question);
  }

  relayLog(log: Notification, origin: Id | undefined): void {
    const { client, outbox, toClient } = this.link;
    const source = this.#running.get(origin as Id);
    for (const call of source ? [source] : this.#running.values()) {
      if (!call.incoming || !reaches(client.protocol, log.params?.level, this.#logLevelOf(call))) continue;
      const converted = toClient.notification(log);
      if (converted) client.send(converted, call.incoming);
      return;
    }
    outbox.drop("unwanted", "no open request asks for logs of this level");
  }

  /** For a cancellation that crossed an `input_required` result, or follows it. Says whether it found a call. */
  cancelBetweenRounds(id: Id, reason: string | undefined): boolean {
    const round = this.#rounds.findByRequestId(id);
    if (round) this.#abandon(round, reason ?? "the client cancelled the call");
    return round !== undefined;
  }

  onIdReused(id: Id): void {
    this.#rounds.forgetRequestId(id);
  }

  #logLevelOf({ latest }: Call): unknown {
    return latest.params?._meta?.[this.link.client.metaKeys.logLevel];
  }

  #attach(call: Call, incoming: Incoming): void {
    call.incoming = incoming;
    call.latest = incoming.request;
    incoming.onCancel = (reason) => this.#release(call, reason);
    this.session.requireLogLevel(this.#logLevelOf(call));
  }

  /** After a round, the server gets a moment to act on what it was told: to check new roots, or to end a sign-in. */
  #sendSoon(call: Call): void {
    const { incoming } = call;
    const sendIfOpen = (): void => {
      if (incoming?.isOpen) this.#send(call);
    };
    if (call.rounds === 0 || !this.link.later(PACE_MS, sendIfOpen)) this.#send(call);
  }

  #send(call: Call): void {
    const { server } = this.link;
    call.serverId = server.nextId();
    this.#running.set(call.serverId, call);
    server.ask(withId(call.request, call.serverId), (response) => this.#onAnswer(call, response), call);
    this.#questions.limitWait();
  }

  #onAnswer(call: Call, response: Response): void {
    this.#stop(call, undefined);
    call.consents = this.#consentsIn(call, response);
    if (call.consents.length === 0) call.answer = this.#answerOf(call.request.method, response);
    this.#advance(call, []);
  }

  #answerOf(method: string, response: Response): Answer {
    const { outbox, toClient } = this.link;
    const extra = { server: this.session.identity };
    if (method !== "tools/list" || !response.result) return toClient.answer(method, response, extra);
    this.taskOnlyTools.note(response.result);
    return toClient.answer(method, { ...response, result: withoutTaskSupport(response.result, outbox) }, extra);
  }

  /** The URL elicitations that an error wants done before the call is sent again. */
  #consentsIn(call: Call, response: Response): Question[] {
    const { client, server } = this.link;
    if (response.error?.code !== server.protocol.errorCodes.urlElicitationRequired) return [];
    if (!mayBeRetried(client.protocol, call.request.method)) return [];
    const elicitations = URLElicitationRequiredError.safeFromValue(response).value?.error.data.elicitations ?? [];
    return elicitations.map(({ mode, message, url }) => ({
      request: client.schema.ElicitRequest.fromValue({
        method: "elicitation/create",
        params: { mode, message, url },
      }) as never,
    }));
  }

  /** Gives the client's open request, if there is one, what the call has for it. */
  #advance(call: Call, unanswered: readonly Question[]): void {
    const { client, outbox } = this.link;
    const { incoming } = call;
    if (!incoming) return;
    const pending = [...unanswered, ...call.consents.splice(0)];
    if (pending.some((question) => !question.asker && !this.#questions.canCarry(call, question))) {
      const code = client.protocol.errorCodes.missingCapability as number;
      const data = { requiredCapabilities: { elicitation: { url: {} } } };
      call.answer ??= { error: outbox.failure(code, "the call requires a URL elicitation", data) };
    }
    const carries = (question: Question): boolean => !call.answer && this.#questions.canCarry(call, question);
    const others = pending.filter((question) => question.asker && !carries(question));
    if (call.answer) {
      incoming.answer(call.answer);
      this.#release(call, undefined);
    } else {
      const questions = [...pending.filter(carries), ...this.#questions.takeFor(call)];
      if (questions.length > 0) this.#beginRound(call, incoming, questions);
      else if (call.serverId === undefined) this.#sendSoon(call);
    }
    for (const question of others) this.#place(question);
  }

  #place(question: Question): void {
    const carrier = this.#questions.place(question);
    if (carrier?.incoming) this.#beginRound(carrier, carrier.incoming, [question]);
  }

  #beginRound(call: Call, incoming: Incoming, questions: readonly Question[]): void {
    const { client, maxRounds } = this.link;
    if (++call.rounds > maxRounds) {
      const reason = `the server asks for input too often: maxRounds is ${maxRounds}`;
      incoming.refuse(client.protocol.errorCodes.internal, reason);
      this.#release(call, reason, questions);
      return;
    }
    const { requestState, questions: keyed } = this.#rounds.open(call, questions);
    const inputRequests = Object.fromEntries([...keyed].map(([key, { request }]) => [key, request]));
    incoming.answer(this.session.complete({ resultType: "input_required", inputRequests, requestState }));
    call.incoming = undefined;
    this.#evictWhile(() => this.#rounds.size > this.link.maxOpenCalls);
  }

  #giveUp(call: Call, reason: string): void {
    call.answer ??= { error: this.link.outbox.failure(this.link.client.protocol.errorCodes.internal, reason) };
  }

  /** A client need never retry, and nothing here tells the time, so at the limit the oldest round gives way. */
  #evictWhile(isFull: () => boolean): void {
    const reason = `the client has not retried, and maxOpenCalls is ${this.link.maxOpenCalls}`;
    for (let round = this.#rounds.oldest; round && isFull(); round = this.#rounds.oldest) {
      this.link.outbox.drop("loss", `the oldest round is given up: ${reason}`);
      this.#abandon(round, reason);
    }
  }

  #abandon(round: Round, reason: string): void {
    this.#rounds.close(round);
    this.#release(round.call, reason, round.questions.values());
  }

  /** Ends the call, and refuses the `questions` that it carried. */
  #release(call: Call, reason: string | undefined, questions: Iterable<Question> = []): void {
    const { internal } = this.link.server.protocol.errorCodes;
    call.incoming = undefined;
    this.progress.release(call.request);
    this.#stop(call, reason);
    for (const { asker } of questions) if (asker?.isOpen) asker.refuse(internal, reason ?? "the call has ended");
  }

  /** The server works on the call no more. */
  #stop(call: Call, reason: string | undefined): void {
    if (call.serverId === undefined) return;
    this.link.server.withdraw(call.serverId, reason);
    this.#running.delete(call.serverId);
    call.serverId = undefined;
    this.#questions.sweep();
  }
}
