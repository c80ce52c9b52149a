import { quote } from "@mcp-schema/core";
import { CORS_RULE } from "../../settings.js";
import type { Source } from "../text/source.js";
import { type HeaderMap, type HttpReply, SESSION_HEADER } from "./http.js";
import type { Problem } from "./item.js";

const LINK = "https://fetch.spec.whatwg.org/#http-cors-protocol";
/** A browser sends these without the server's permission. */
const SAFE_METHODS: readonly string[] = ["get", "head", "post"];

/** What in a reply keeps a client in a browser from using the server. MCP asks for no CORS, so this is a warning. */
export function corsProblems(request: HeaderMap, reply: HttpReply, source: Source): Problem[] {
  const isPreflight = request["access-control-request-method"] !== undefined;
  const fault = isPreflight ? preflightFault(request, reply) : hiddenSession(request, reply.headers);
  if (!fault) return [];
  const message = isPreflight ? `the CORS preflight failed, so the browser never sent the request: ${fault}` : fault;
  return [
    { rule: CORS_RULE, level: "should", message, link: LINK, source, at: { offset: 0, length: source.text.length } },
  ];
}

function preflightFault(request: HeaderMap, { status, headers }: HttpReply): string | undefined {
  if (status < 200 || status > 299) return `OPTIONS got ${status}; answer it with 204, before any sign-in or redirect`;
  const origin = headers["access-control-allow-origin"];
  if (origin === undefined) return "the reply has no Access-Control-Allow-Origin";
  if (origin !== "*" && origin !== (request.origin ?? origin))
    return `Access-Control-Allow-Origin is ${quote(origin)}, and the page's origin is ${quote(`${request.origin}`)}`;
  const method = `${request["access-control-request-method"]}`;
  if (!SAFE_METHODS.includes(method.toLowerCase()) && !allows(headers["access-control-allow-methods"], method))
    return `add ${quote(method)} to Access-Control-Allow-Methods`;
  const refused = namesIn(request["access-control-request-headers"]).filter(
    (name) => !allows(headers["access-control-allow-headers"], name),
  );
  return refused.length > 0 ? `add ${quote(refused.join(", "))} to Access-Control-Allow-Headers` : undefined;
}

function hiddenSession(request: HeaderMap, reply: HeaderMap): string | undefined {
  const isCrossOrigin =
    request.origin && reply["access-control-allow-origin"] && request["sec-fetch-site"] !== "same-origin";
  const isAssigned = reply[SESSION_HEADER] !== undefined && request[SESSION_HEADER] === undefined;
  if (!isCrossOrigin || !isAssigned || allows(reply["access-control-expose-headers"], SESSION_HEADER)) return undefined;
  return "a page of another origin cannot read the session id: add Mcp-Session-Id to Access-Control-Expose-Headers";
}

function allows(list: string | undefined, name: string): boolean {
  return namesIn(list).some((each) => each === "*" || each === name.toLowerCase());
}

function namesIn(list = ""): string[] {
  return list.toLowerCase().match(/[^\s,]+/g) ?? [];
}
