// Made-up traffic with the variety of real traffic: several methods, key orders and schema shapes.
import type { Revision } from "@mcp-schema/all";

export interface Exchange {
  readonly revision: Revision;
  readonly request: { readonly method: string; readonly id: string | number };
  readonly response?: { readonly result: object };
}

const WORDS = "file path query page limit user name text repo branch issue city date range mode format".split(" ");

export class Fixtures {
  #state = 1;

  /** Lehmer's generator, from a fixed seed. */
  below(limit: number): number {
    this.#state = (this.#state * 48271) % 2147483647;
    return this.#state % limit;
  }

  words(count: number, separator = " "): string {
    return this.some(count, () => WORDS[this.below(WORDS.length)]).join(separator);
  }

  some<T>(count: number, make: () => T): T[] {
    return Array.from({ length: count }, make);
  }

  keyed(count: number, make: () => unknown): Record<string, unknown> {
    return Object.fromEntries(this.some(count, () => [this.words(1), make()]));
  }

  tool(): object {
    const properties = this.keyed(this.below(5), () => ({
      type: ["string", "number", "boolean"][this.below(3)],
      description: this.words(4 + this.below(10)),
      ...(this.below(5) === 0 && { enum: this.some(3, () => this.words(1)) }),
    }));
    return {
      name: this.words(2, "_"),
      ...(this.below(2) && { title: this.words(3) }),
      description: this.words(8 + this.below(25)),
      inputSchema: { type: "object", properties, required: Object.keys(properties).slice(0, 2) },
      ...(this.below(3) && { annotations: { readOnlyHint: this.below(2) === 0, openWorldHint: false } }),
    };
  }

  block(): object {
    if (this.below(8) === 0) return { type: "image", mimeType: "image/png", data: btoa(this.words(300)) };
    if (this.below(8) === 0)
      return { type: "resource_link", name: this.words(2), uri: `file:///${this.words(3, "/")}` };
    return { type: "text", text: this.words(5 + this.below(60)) };
  }

  exchange(revision: Revision, id: number): Exchange {
    const [method, params, result] = this.#call();
    const modern = revision === "2026-07-28";
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": revision,
      "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1.0.0" },
      "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
    };
    const cache = method !== "tools/call" && { ttlMs: 60_000, cacheScope: "public" };
    const request = { jsonrpc: "2.0", id, method, params: { ...params, ...(modern && { _meta }) } };
    const response = { jsonrpc: "2.0", id, result: { ...result, ...(modern && { resultType: "complete", ...cache }) } };
    return { revision, request, response };
  }

  #call(): [string, object, object] {
    const uri = (): string => `file:///${this.words(3, "/")}`;
    const count = 1 + this.below(15);
    switch (this.below(12)) {
      case 0:
        return ["tools/list", {}, { tools: this.some(count, () => this.tool()) }];
      case 1:
        return ["resources/list", {}, { resources: this.some(count, () => ({ uri: uri(), name: this.words(2) })) }];
      case 2:
        return [
          "prompts/list",
          {},
          { prompts: this.some(count, () => ({ name: this.words(1), description: this.words(9) })) },
        ];
      case 3:
        return ["resources/read", { uri: uri() }, { contents: [{ uri: uri(), text: this.words(80) }] }];
      default: {
        const data = (): object => this.keyed(this.below(4), () => (this.below(3) ? this.words(3) : this.below(1000)));
        const content = this.some(this.below(4) ? 1 : 3, () => this.block());
        return [
          "tools/call",
          { name: this.words(2, "_"), arguments: data() },
          { content, ...(!this.below(4) && { structuredContent: data() }) },
        ];
      }
    }
  }
}
