import { forVersion, REVISIONS, type Revision } from "@mcp-schema/all";
import { declaredVersion, quote } from "@mcp-schema/core";
import { nearestRevision } from "../older-versions.js";
import type { Reading } from "../transcript-line.js";
import type { Position } from "../types.js";

/** A line on its way to its connection. */
export interface Arrival {
  readonly reading: Reading;
  readonly position: Position;
  /** The number by which a sentence names it. */
  readonly line: number;
}

/** The revision to check a connection against, with the version that it speaks; or else why there is none. */
export type Choice =
  | { readonly revision: Revision; readonly version?: string; readonly note: string }
  | { readonly revision?: undefined; readonly cause: string; readonly position: Position };

/** Gives a revision for lines that declare none, or leaves them unchecked. */
export type Assume = (arrivals: readonly Arrival[]) => Revision | undefined;

interface Declaration {
  readonly version: string;
  readonly at: Arrival;
  readonly method?: unknown;
  isRefused?: boolean;
}

/** An unknown version of this form may be a later revision. Any other is a fault of its sender. */
const VERSION_FORM = /^\d{4}-\d\d-\d\d$/;

/**
 * Finds the version that a connection runs on. The first one named need not be it:
 * a server may answer `initialize` with another, and a client may probe and then fall back.
 */
export class VersionFinder {
  readonly #declarations: Declaration[] = [];
  readonly #offersById = new Map<unknown, Declaration>();

  /** The choice, if this line settles it. */
  push(at: Arrival): Choice | undefined {
    const { message, headers, inResponseTo } = at.reading.recorded ?? {};
    if (!message) return undefined;
    const id = message.get("id").value;
    if (message.has("method")) {
      const version = declaredVersion(message.value) ?? headers?.get("mcp-protocol-version");
      return version === undefined ? undefined : this.#offer({ version, at, method: message.get("method").value }, id);
    }

    const offer = this.#offersById.get(id);
    const result = message.get("result");
    const isHandshake = (offer?.method ?? inResponseTo) === "initialize";
    const answered = isHandshake ? result.get("protocolVersion").string : declaredVersion(message.value);
    if (answered !== undefined) {
      const answer = { version: answered, at, method: offer?.method };
      this.#declarations.push(answer);
      return settledBy(answer, offer?.version === answered);
    }
    if (!offer) return undefined;
    const supported = result.get("supportedVersions").value;
    offer.isRefused = result.exists
      ? Array.isArray(supported) && !supported.includes(offer.version)
      : isOpening(offer) || refusesVersion(message.at(["error", "code"]).number);
    return result.exists && !offer.isRefused ? settledBy(offer, !isHandshake) : undefined;
  }

  /** When no answer has settled the version: the only one that was not refused, or else the `assumed` revision. */
  conclude(assumed: Revision | undefined, start: Position): Choice {
    const standing = this.#declarations.filter(({ isRefused }) => !isRefused);
    const [first, ...others] = standing.length > 0 ? standing : this.#declarations;
    const rival = others.find(({ version }) => version !== first?.version);
    if (first && !rival && (!assumed || nearestRevision(first.version))) return choiceOf(first);

    const doubt = first
      ? `${describe(first)}, ${rival ? `but ${describe(rival)}` : "which is not known"}`
      : "no protocol version is declared";
    if (!assumed) return { cause: doubt, position: start };
    return { revision: assumed, note: `${doubt}, so revision ${assumed} is assumed; --revision names another` };
  }

  /** A client that names one version in two ordinary requests has finished negotiating. */
  #offer(offer: Declaration, id: unknown): Choice | undefined {
    const previous = this.#declarations.at(-1);
    this.#declarations.push(offer);
    if (id !== undefined) this.#offersById.set(id, offer);
    const isRepeated = previous?.version === offer.version && !previous.isRefused;
    return isRepeated && !isOpening(previous) && !isOpening(offer) ? settledBy(previous, false) : undefined;
  }
}

/** An unknown version settles the matter only if both sides agree on it. Otherwise the rules say what is wrong. */
function settledBy(declaration: Declaration, isAgreed: boolean): Choice | undefined {
  const { version } = declaration;
  return nearestRevision(version) || (isAgreed && VERSION_FORM.test(version)) ? choiceOf(declaration) : undefined;
}

function choiceOf(declaration: Declaration): Choice {
  const { version, at } = declaration;
  const revision = nearestRevision(version);
  if (!revision) return { cause: `${describe(declaration)}, which is not a supported revision`, position: at.position };
  if (revision === version) return { revision, note: `using revision ${revision}, which line ${at.line} declares` };
  const note = `line ${at.line} declares the older version ${version}, which is checked against revision ${revision}, the nearest`;
  return { revision, version, note };
}

/** Tells a revision by what the messages carry: a handshake, or else `resultType` and a version in `_meta`. */
export function assumeRevision(arrivals: readonly Arrival[]): Revision | undefined {
  const messages = arrivals.flatMap(({ reading }) => reading.recorded?.message ?? []);
  const isMarked = messages.some((each) => each.get("result").has("resultType") || declaredVersion(each.value));
  const hasHandshake = messages.some(
    (each) => each.get("method").value === "initialize" || each.get("result").has("protocolVersion"),
  );
  const trait = isMarked && !hasHandshake ? "resultType" : "handshake";
  return REVISIONS.findLast((revision) => forVersion(revision).protocol.traits[trait]);
}

function refusesVersion(code: number | undefined): boolean {
  return (
    code !== undefined && REVISIONS.some((each) => forVersion(each).protocol.errorCodes.unsupportedVersion === code)
  );
}

function isOpening({ method }: Declaration): boolean {
  return method === "initialize" || method === "server/discover";
}

function describe({ version, at }: Declaration): string {
  return `line ${at.line} declares protocol version ${quote(version)}`;
}
