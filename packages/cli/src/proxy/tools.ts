import { randomUUID } from "node:crypto";
import { forVersion, type Revision } from "@mcp-schema/all";
import { copyJson, type MutableJsonObject, quote } from "@mcp-schema/core";
import { isObject, peekJson, shallowCopy, valueAt } from "@mcp-schema/core/internal";
import { toolError } from "@mcp-schema/tools";
import { answeredId, isRequest, methodOf } from "../connection/connection.js";
import { ToolCatalog, type ToolOptions } from "./tool-catalog.js";
import type { Writer } from "./writer.js";

const MAX_PAGES = 1000;

type Request = MutableJsonObject & { readonly params?: MutableJsonObject };

/** Stands between the host and the bridge, and changes tool lists and calls as the catalog says. */
export class Tools {
  readonly #catalog: ToolCatalog;
  /** What to do with the answer to each open `tools/list`, by its id. */
  readonly #onListed = new Map<unknown, (response: object) => void>();
  /** What waits for the proxy's own listing, by the id of the host's request. It gets the listing's error, if any. */
  #waiting: Map<unknown, (error: unknown) => void> | undefined;

  constructor(
    private readonly options: ToolOptions & { readonly revision: Revision },
    private readonly writer: Writer,
    private readonly toBridge: (message: unknown) => void,
  ) {
    this.#catalog = new ToolCatalog(options, (text) => writer.note(text));
  }

  fromHost(bytes: Uint8Array): void {
    const message = peekJson(bytes) as Request;
    const method = methodOf(message);
    if (method === "notifications/cancelled") {
      const id = valueAt(message, ["params", "requestId"]);
      this.#onListed.delete(id);
      if (this.#waiting?.delete(id)) return;
    } else if (method === "tools/list" && isRequest(message)) {
      this.#onListed.set(message.id, (response) => this.#answerListing(message, response));
    } else if (method === "tools/call" && isRequest(message) && (this.options.host || this.options.repair)) {
      // Later calls queue behind one that waits, so that the server gets them in order.
      const call = this.#waiting ? undefined : this.#catalog.toServer(message.params ?? {});
      if (call?.ok) this.#send(message, call.value);
      else this.#afterListing(message, (error) => this.#call(message, error));
      return;
    }
    this.toBridge(bytes);
  }

  toHost(message: object): void {
    const id = answeredId(message);
    const onListed = this.#onListed.get(id);
    this.#onListed.delete(id);
    if (onListed) onListed(message);
    else this.writer.toHost(message);
  }

  #answerListing(request: Request, response: object): void {
    const tools = toolsIn(response);
    const isFirstPage = valueAt(request, ["params", "cursor"]) === undefined;
    const answer = (): void => {
      const result = shallowCopy(valueAt(response, ["result"]) as object);
      result.tools = this.#catalog.toHost(tools ?? []);
      this.writer.toHost({ ...shallowCopy(response), result });
    };
    if (!tools) {
      this.writer.toHost(response);
    } else if (isFirstPage && this.options.host && cursorIn(response) !== undefined) {
      // An adapted name may collide with one on a later page.
      this.#afterListing(request, answer);
    } else {
      this.#catalog.learn(tools, isFirstPage);
      answer();
    }
  }

  /** For a call whose tool was unknown or refused it, now that the catalog is up to date. */
  #call(request: Request, listingError: unknown): void {
    const { revision, host } = this.options;
    const call = this.#catalog.toServer(request.params ?? {});
    const reply = { jsonrpc: "2.0", id: request.id };
    if (call?.ok) this.#send(request, call.value);
    else if (host && call) {
      const { CallToolResult } = forVersion(revision);
      this.writer.toHost({ ...reply, result: CallToolResult.create(toolError(call.error)) });
    } else if (host && listingError) this.writer.toHost({ ...reply, error: listingError });
    else this.toBridge(request);
  }

  #send(request: Request, call: object): void {
    Object.assign(request.params ?? {}, call);
    this.toBridge(request);
  }

  /** Lists all of the server's tools in the name of the host's request. One listing serves all that wait. */
  #afterListing(request: Request, next: (error: unknown) => void): void {
    if (this.#waiting) return void this.#waiting.set(request.id, next);
    const waiting = new Map([[request.id as unknown, next]]);
    const given = valueAt(request, ["params", "_meta"]);
    const _meta = isObject(given) ? { ...given, progressToken: undefined } : undefined;
    const pages = new Map<unknown, readonly unknown[]>();
    const list = (cursor: string | undefined): void => {
      const id = `mcp-schema-${randomUUID()}`;
      this.#onListed.set(id, (response) => {
        const [error, nextCursor] = [valueAt(response, ["error"]), cursorIn(response)];
        pages.set(cursor, toolsIn(response) ?? []);
        if (!pages.has(nextCursor) && pages.size < MAX_PAGES) return list(nextCursor);
        if (error) this.writer.note(`the tools could not be listed: ${quote(`${valueAt(error, ["message"])}`)}`);
        this.#catalog.learn([...pages.values()].flat(), !error);
        this.#waiting = undefined;
        for (const resume of waiting.values()) resume(error);
      });
      this.toBridge({ jsonrpc: "2.0", id, method: "tools/list", params: { cursor, _meta } });
    };
    this.#waiting = waiting;
    list(undefined);
  }
}

function toolsIn(response: object): unknown[] | undefined {
  const tools = valueAt(response, ["result", "tools"]);
  return Array.isArray(tools) ? (copyJson(tools) as unknown[]) : undefined;
}

function cursorIn(response: object): string | undefined {
  const cursor = valueAt(response, ["result", "nextCursor"]);
  return typeof cursor === "string" ? cursor : undefined;
}
