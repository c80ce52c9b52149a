import { isRevision, REVISIONS, type Revision } from "@mcp-schema/all";
import { declaredVersion, quote } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/codegen";
import { UsageError } from "../errors.js";
import { dig, type Entry } from "./entry.js";

const UNSUPPORTED_VERSION = -32022;
const ASK = `pass --revision ${REVISIONS.join(" or --revision ")}`;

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
    if (typeof answered === "string") return { version: answered, line };
    if (!offer) return undefined;
    const supported = dig(result, "supportedVersions");
    offer.refused =
      result === undefined
        ? isOpening(offer) || dig(message, "error", "code") === UNSUPPORTED_VERSION
        : Array.isArray(supported) && !supported.includes(offer.version);
    return result === undefined || offer.refused ? undefined : offer;
  }

  /** The version, when no answer has settled it: the only one left standing. */
  conclude(): Declaration {
    const standing = this.#offers.filter((offer) => !offer.refused);
    const [first, ...others] = standing.length > 0 ? standing : this.#offers;
    if (!first) throw new UsageError(`no protocol version is declared: ${ASK}`);
    const rival = others.find((offer) => offer.version !== first.version);
    if (rival) throw new UsageError(`${describe(first)}, but ${describe(rival)}: ${ASK}`);
    return first;
  }

  /** A client that names one version in two ordinary requests is past negotiating. */
  #offer(offer: Offer, id: unknown): Declaration | undefined {
    const previous = this.#offers.at(-1);
    this.#offers.push(offer);
    if (id !== undefined) this.#offersById.set(id, offer);
    const isRepeated = previous?.version === offer.version && !previous.refused;
    return isRepeated && !isOpening(previous) && !isOpening(offer) && isRevision(offer.version) ? previous : undefined;
  }
}

export function revisionOf(declaration: Declaration): Revision {
  if (isRevision(declaration.version)) return declaration.version;
  throw new UsageError(`${describe(declaration)}, which is not a supported revision: ${ASK}`);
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
