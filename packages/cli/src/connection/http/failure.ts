import { STATUS_CODES } from "node:http";
import { quote } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { reasonOf } from "../../errors.js";
import type { Failure, Packet } from "../connection.js";
import type { Endpoint } from "../target.js";
import type { HttpReply } from "./request.js";

/** Says what came in place of an answer. */
export function refusalOf(reply: HttpReply, body: Packet): Failure {
  const { status, headers, foreignOrigin } = reply;
  const message = valueAt(body.message, ["error", "message"]);
  const said = (typeof message === "string" ? message : body.bytes.toString()).trim();
  const retryAfterMs = delayOf(headers["retry-after"]);
  const reason = [
    `the server replied with HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim(),
    said ? ` (${headers["content-type"] ?? "no Content-Type"}): ${quote(said)}` : " and no answer",
    retryAfterMs ? `; it asks to wait ${Math.ceil(retryAfterMs / 1000)} s` : "",
    foreignOrigin ? `; it redirects to ${foreignOrigin}, another origin, where no --header is sent` : "",
    deniesAccess(status) ? accessAdvice(headers["www-authenticate"] ?? "") : "",
  ];
  return { status, retryAfterMs, challenge: headers["www-authenticate"], reason: reason.join("") };
}

/** Says why a request got no whole reply. */
export function networkFailureOf({ url }: Endpoint, error: unknown): Failure {
  // Node tries each address of a name, and gathers the errors.
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  const isUnreachable = ["connect", "getaddrinfo"].includes(cause?.syscall) || cause?.name === "ConnectTimeoutError";
  return { reason: `the request to ${url.origin} failed: ${reasonOf(cause)}`, isUnreachable };
}

export function deniesAccess(status: number | undefined): boolean {
  return status === 401 || status === 403;
}

/** Whether the server wants to be asked later. That says nothing about the request. */
export function isBusy(status: number | undefined): boolean {
  return status === 429 || status === 503;
}

/** The specification's status for an expired session is 404. Many servers send 400, and name the session. */
export function isSessionGone({ status }: HttpReply, body: Packet): boolean {
  return status === 404 || (status === 400 && /session/i.test(body.bytes.toString()));
}

/** The parameters of a `WWW-Authenticate` header, by lower-case name. */
export function challengeParameters(challenge: string): Map<string, string> {
  const found = challenge.matchAll(/\b(\w+)=(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g);
  return new Map([...found].map(([, name = "", quoted, bare = ""]) => [name.toLowerCase(), quoted ?? bare]));
}

function accessAdvice(challenge: string): string {
  const parameters = challengeParameters(challenge);
  const details = ["error", "error_description", "scope"]
    .filter((name) => parameters.has(name))
    .map((name) => `${name} ${quote(parameters.get(name) as string)}`);
  return [
    details.length > 0 ? `; its challenge has ${details.join(", ")}` : "",
    parameters.has("resource_metadata") ? "; it signs clients in with OAuth, which this command does not do" : "",
    "; give valid credentials with --header, such as a token in an Authorization header",
  ].join("");
}

/** `Retry-After` holds seconds or a date. */
function delayOf(retryAfter = ""): number | undefined {
  const milliseconds = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return milliseconds > 0 ? milliseconds : undefined;
}
