import type { InitializeRequest, LoggingLevel } from "@mcp-schema/2025-11-25";
import type { DiscoverResult } from "@mcp-schema/2026-07-28";
import { quote } from "@mcp-schema/core";
import type { ConvertRequestOptions } from "../../convert/request.js";
import { type Capabilities, carriedCapabilities } from "../capabilities.js";
import { ANONYMOUS } from "../identity.js";
import type { Link } from "../link.js";
import type { Request } from "../message.js";
import type { Incoming } from "../peer.js";

/** Answers the handshake from `server/discover`, and keeps what the server must be told on each request. */
export class Session {
  client: NonNullable<ConvertRequestOptions["client"]> = {};
  /** The server's, once it has been discovered. */
  capabilities: Capabilities | undefined;
  #handshake: Incoming | undefined;
  #isConfirmed = false;

  constructor(
    private readonly link: Link,
    private readonly onReady: (capabilities: Capabilities) => void,
  ) {}

  initialize(incoming: Incoming): void {
    const { client, server, toClient } = this.link;
    const { invalidRequest, internal } = client.protocol.errorCodes;
    if (this.capabilities || this.#handshake?.isOpen) {
      incoming.refuse(invalidRequest, "a connection has one handshake");
      return;
    }
    const params = { ...(incoming.request as unknown as InitializeRequest).params };
    const capabilities = carriedCapabilities(this.link, params.capabilities, "/params/capabilities");
    const agreed = this.link.standsIn(client, params.protocolVersion) ? params.protocolVersion : client.schema.revision;
    const discover = this.request("server/discover", {}, { capabilities, info: params.clientInfo });
    this.client = { ...this.client, capabilities, info: params.clientInfo };
    this.#handshake = incoming;
    server.ask(discover, (response) => {
      const { result } = response;
      if (result) incoming.attempt(internal, () => this.#accept(incoming, agreed, result as never));
      else incoming.answer(toClient.answer("server/discover", response));
    });
  }

  /** For `notifications/initialized`. */
  confirm(): void {
    if (this.#isConfirmed) return;
    this.#isConfirmed = true;
    if (this.capabilities) this.onReady(this.capabilities);
  }

  setLogLevel(incoming: Incoming): void {
    const { logLevels, errorCodes } = this.link.client.protocol;
    const level = incoming.request.params?.level as LoggingLevel;
    if (!logLevels.includes(level)) {
      // It would make every later request invalid.
      incoming.refuse(errorCodes.invalidParams, `the log level must be one of ${logLevels.join(", ")}`);
      return;
    }
    this.client = { ...this.client, logLevel: level };
    incoming.answer({ result: {} });
  }

  /** A request of the bridge's own, in the client's name. */
  request(method: string, params: object, { capabilities = {}, info } = this.client): Request {
    const { server } = this.link;
    const keys = server.metaKeys;
    const _meta = {
      [keys.protocolVersion]: server.schema.revision,
      [keys.clientCapabilities]: capabilities,
      [keys.clientInfo]: info,
    };
    return server.request(method, { ...params, _meta });
  }

  #accept(incoming: Incoming, protocolVersion: string, discovered: DiscoverResult): void {
    const { client, server } = this.link;
    const { supportedVersions, instructions } = discovered;
    if (Array.isArray(supportedVersions) && !supportedVersions.includes(server.schema.revision)) {
      const reason = `the server supports ${quote(supportedVersions.filter((each) => typeof each === "string").join())}, not ${server.schema.revision}`;
      incoming.refuse(client.protocol.errorCodes.internal, reason);
      return;
    }
    const { [server.metaKeys.serverInfo]: serverInfo = ANONYMOUS, ...rest } = { ...discovered._meta };
    const _meta = Object.keys(rest).length > 0 ? rest : undefined;
    const capabilities = carriedCapabilities(this.link, discovered.capabilities, "/result/capabilities");
    incoming.answer({ result: { protocolVersion, capabilities, serverInfo, instructions, _meta } });
    this.capabilities = capabilities;
    if (this.#isConfirmed) this.onReady(capabilities);
  }
}
