import { quote } from "@mcp-schema/core";
import { isObject, valueAt } from "@mcp-schema/core/internal";
import { isSuccess, MAX_REDIRECTS, redirectOf, type Send } from "./probe.js";

const WELL_KNOWN = "/.well-known/oauth-protected-resource";

/**
 * Says where a client would stumble that wants to sign in after a 401 or 403. `challenge` has the parameters of the
 * reply's `WWW-Authenticate`, if it had one. Nothing is requested outside the endpoint's origin.
 */
export async function probeAuthorization(
  endpoint: URL,
  challenge: ReadonlyMap<string, string> | undefined,
  send: Send,
): Promise<string[]> {
  const problems = challenge ? [] : ["the reply has no WWW-Authenticate header, which tells a client how to sign in"];
  const named = challenge?.get("resource_metadata");
  if (named !== undefined && !URL.canParse(named)) return [`its resource_metadata ${quote(named)} is no absolute URL`];
  const paths = new Set([WELL_KNOWN + endpoint.pathname.replace(/\/$/, ""), WELL_KNOWN]);
  const places = (named === undefined ? [...paths] : [named]).map((place) => new URL(place, endpoint));

  for (const place of places) {
    const found = await readMetadata(place, endpoint.origin, send);
    if (found instanceof URL)
      return [...problems, `its protected-resource metadata is at ${found.origin}, another origin, and was not read`];
    if (found) return [...problems, ...metadataProblems(found, endpoint)];
  }
  const tried = places.map(({ pathname }) => pathname).join(" or ");
  return [...problems, `there is no protected-resource metadata at ${tried}, so a client cannot find where to sign in`];
}

/** The document, or the address outside the origin that it leads to. */
async function readMetadata(start: URL, origin: string, send: Send): Promise<object | URL | undefined> {
  for (let [url, count] = [start, 0]; count <= MAX_REDIRECTS; count++) {
    if (url.origin !== origin) return url;
    const reply = await send({ method: "GET", url, headers: { Accept: "application/json" } });
    const target = reply && redirectOf(reply, url);
    if (!target) return reply && isSuccess(reply.status) && isObject(reply.message) ? reply.message : undefined;
    url = target;
  }
  return undefined;
}

function metadataProblems(metadata: object, endpoint: URL): string[] {
  const [resource, servers] = [valueAt(metadata, ["resource"]), valueAt(metadata, ["authorization_servers"])];
  return [
    typeof resource !== "string" && 'its protected-resource metadata has no "resource"',
    typeof resource === "string" &&
      !covers(resource, endpoint) &&
      `the "resource" of its metadata is ${quote(resource)}, which is not this endpoint, so clients refuse to sign in`,
    !(Array.isArray(servers) && servers.length > 0) && 'its metadata names no "authorization_servers"',
  ].filter((problem) => problem !== false);
}

/** As the official clients have it: the same origin, and the endpoint's path or one above it. */
function covers(resource: string, endpoint: URL): boolean {
  const folder = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/?$/, "/");
  return URL.canParse(resource) && folder(endpoint).startsWith(folder(new URL(resource)));
}
