import { type HeaderValues, isSuccess, type Prober, type Variation } from "./probe.js";

/** A well-formed UUID, since some servers refuse anything else before they look it up. */
const UNKNOWN_SESSION = "00000000-0000-4000-8000-000000000000";
const NOT_FOUND_ADVICE = "answer 404, which is what makes a client start a new session";

/** The probes of a revision with a handshake. `ping` makes a sound request. */
export async function probeSession(
  prober: Prober,
  ping: (name: string, headers?: HeaderValues) => Variation,
  hasSession: boolean,
): Promise<void> {
  // A server is to pass over the cancellation of a request that it does not know. The linter judges the status.
  const message = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: prober.nextId() } };
  const notified = await prober.try({ name: "a notification", message });
  if (notified?.status === 202 && notified.reply.text !== "") {
    prober.report(notified, "http-notification-accepted", "should", "send no body with it");
  }
  if (!hasSession) return;

  const unknown = await prober.try(ping("a request in an unknown session", { "MCP-Session-Id": UNKNOWN_SESSION }));
  // The specification speaks of ended sessions. After a restart, those are unknown ones.
  if (unknown && unknown.status !== 404) prober.report(unknown, "http-session-not-found", "should", NOT_FOUND_ADVICE);

  const headers = { "Content-Type": undefined };
  const deleted = await prober.try({ name: "a DELETE of the session", method: "DELETE", headers });
  if (!deleted || deleted.status === 405) return;
  if (!isSuccess(deleted.status)) {
    return prober.report(deleted, "http-delete-answered", "should", "end the session, or answer 405");
  }
  const ended = await prober.try(ping("a request in a session that DELETE has ended"));
  if (ended && ended.status !== 404) prober.report(ended, "http-session-not-found", "must", NOT_FOUND_ADVICE);
}
