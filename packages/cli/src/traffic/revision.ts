import { REVISIONS, type Revision } from "@mcp-schema/all";
import { declaredVersion, quote, type Traits } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import { UsageError } from "../errors.js";
import { dig, type Entry } from "./entry.js";
import { nearestRevision, protocolOf } from "./versions.js";

const ASK = `pass --revision ${REVISIONS.join(" or --revision ")}`;

/** The revision to check a connection against. */
export interface Choice {
  readonly revision: Revision;
  /** The older version that the traffic speaks. */
  readonly version?: string;
  /** Says how it was chosen. */
  readonly note: string;
}

/** Gives a revision for entries that declare none, or leaves them unchecked. */
export type Assume = (entries: readonly Entry[]) => Revision | undefined;

export interface Declaration {
  readonly version: string;
  readonly line: number;
}

interface Offer extends Declaration {
  readonly method: unknown;
  refused: boolean;
}

/**
 * Finds the version that a connection runs on. The first one named need not be it:
 * a server may answer `initialize` with another, and a client may probe and then fall back.
 */
export class VersionFinder {
  readonly #offers: Offer[] = [];
  readonly #offersById = new Map<unknown, Offer>();

  /** The version, if this message settles it. */
  push({ message, envelope, source: { line } }: Entry): Declaration | undefined {
    const method = dig(message, "method");
    const id = dig(message, "id");
    if (method !== undefined) {
      const version = declaredVersion(message) ?? versionHeader(envelope?.headers);
      return version === undefined ? undefined : this.#offer({ version, line, method, refused: false }, id);
    }

    const offer = this.#offersById.get(id);
    const result = dig(message, "result");
    const isHandshake = (offer?.method ?? envelope?.inResponseTo) === "initialize";
    const answered = isHandshake ? dig(result, "protocolVersion") : declaredVersion(message);
    if (typeof answered === "string") {
      const isDisputed = offer && offer.version !== answered && !nearestRevision(answered);
      if (!isDisputed) return { version: answered, line };
      this.#offers.push({ version: answered, line, method: offer.method, refused: false });
      return undefined;
    }
    if (!offer) return undefined;
    const supported = dig(result, "supportedVersions");
    offer.refused =
      result === undefined
        ? isOpening(offer) || refusesVersion(dig(message, "error", "code"))
        : Array.isArray(supported) && !supported.includes(offer.version);
    return result === undefined || offer.refused ? undefined : offer;
  }

  /** When no answer has settled the version: the only one left standing, or else the `assumed` revision. */
  conclude(assumed: Revision | undefined): Choice {
    const standing = this.#offers.filter((offer) => !offer.refused);
    const [first, ...others] = standing.length > 0 ? standing : this.#offers;
    const rival = others.find((offer) => offer.version !== first?.version);
    if (first && !rival && (!assumed || nearestRevision(first.version))) return choiceOf(first);

    const doubt = first
      ? `${describe(first)}, ${rival ? `but ${describe(rival)}` : "which is not known"}`
      : "no protocol version is declared";
    if (!assumed) throw new UsageError(`${doubt}: ${ASK}`);
    return { revision: assumed, note: `${doubt}, so revision ${assumed} is assumed; --revision names another` };
  }

  /** A client that names one version in two ordinary requests is past negotiating. */
  #offer(offer: Offer, id: unknown): Declaration | undefined {
    const previous = this.#offers.at(-1);
    this.#offers.push(offer);
    if (id !== undefined) this.#offersById.set(id, offer);
    const isRepeated = previous?.version === offer.version && !previous.refused;
    const isKnown = nearestRevision(offer.version) !== undefined;
    return isRepeated && isKnown && !isOpening(previous) && !isOpening(offer) ? previous : undefined;
  }
}

export function choiceOf(declaration: Declaration): Choice {
  const { version, line } = declaration;
  const revision = nearestRevision(version);
  if (!revision) throw new UsageError(`${describe(declaration)}, which is not a supported revision: ${ASK}`);
  if (revision === version) return { revision, note: `using revision ${revision}, which line ${line} declares` };
  return {
    revision,
    version,
    note: `line ${line} declares the older version ${version}, which is checked against revision ${revision}, the nearest`,
  };
}

/** Tells a revision by what the messages carry: a handshake, or the marks that each request and result has without one. */
export function assumeRevision(entries: readonly Entry[]): Revision | undefined {
  const has = (test: (message: unknown) => boolean): boolean => entries.some(({ message }) => test(message));
  const isMarked = has(
    (message) => dig(message, "result", "resultType") !== undefined || declaredVersion(message) !== undefined,
  );
  const hasHandshake = has(
    (message) => dig(message, "method") === "initialize" || dig(message, "result", "protocolVersion") !== undefined,
  );
  return newestWith(isMarked && !hasHandshake ? "resultType" : "handshake");
}

function newestWith(trait: keyof Traits): Revision | undefined {
  return REVISIONS.findLast((revision) => protocolOf(revision).traits[trait]);
}

function refusesVersion(code: unknown): boolean {
  return (
    code !== undefined && REVISIONS.some((revision) => protocolOf(revision).errorCodes.unsupportedVersion === code)
  );
}

function isOpening(offer: Offer): boolean {
  return offer.method === "initialize" || offer.method === "server/discover";
}

function describe({ version, line }: Declaration): string {
  return `line ${line} declares protocol version ${quote(version)}`;
}

function versionHeader(headers: unknown): string | undefined {
  if (!isObject(headers)) return undefined;
  const value = Object.entries(headers).find(([name]) => name.toLowerCase() === "mcp-protocol-version")?.[1];
  return typeof value === "string" ? value : undefined;
}
