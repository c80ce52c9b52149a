import {
  type Entry,
  markOf,
  type ProbeFinding,
  type Report,
  readSource,
  TOO_LARGE,
  transcriptItems,
  within,
} from "@mcp-schema/lint/internal";
import type { Packet } from "../connection/connection.js";
import type { Redactor } from "../connection/redactor.js";
import { isJson, transcriptLine } from "../connection/transcript.js";
import { type Annotation, annotator } from "./annotations.js";
import type { PacketProblem, Visit } from "./visit.js";

export type Conversation = Pick<Visit, "revision" | "version" | "packets" | "faults" | "purposes">;

/**
 * Writes conversations down as one transcript, and hands each packet to the linter. The linter sees what was really
 * sent; the transcript, which findings quote, has the user's credentials hidden.
 */
export class Transcript {
  readonly lines: Buffer[] = [];

  constructor(
    private readonly report: Report,
    private readonly redactor: Redactor,
    private readonly annotations: Map<number, Annotation>,
  ) {}

  /** `connection` is the name that its lines get, if it is one of several. */
  add(conversation: Conversation, connection?: string): void {
    const { report } = this;
    const faults = new Map(conversation.faults.map(({ packet }): [Packet, PacketProblem[]] => [packet, []]));
    for (const fault of conversation.faults) faults.get(fault.packet)?.push(fault);
    const annotationOf = annotator(conversation.purposes);
    report.open(connection, conversation.revision, conversation.version);
    for (const packet of conversation.packets) {
      this.annotations.set(this.lines.length + 1, annotationOf(packet));
      const entry = this.#entryOf(packet, connection);
      if (!entry) continue;
      report.add(entry);
      for (const { packet: _, pointer, ...fault } of faults.get(packet) ?? []) {
        report.add({ ...fault, ...within(markOf(entry), pointer), from: "server" });
      }
    }
    report.add({ closes: connection });
  }

  /** Call it after the last conversation. In a transcript, these requests would be faults of the client. */
  addProbes(findings: readonly ProbeFinding[]): void {
    for (const [index, { request, reply, ...finding }] of findings.entries()) {
      // The line is only a key to the annotation.
      const source = { text: this.redactor.hideQuoted(reply), line: this.lines.length + index + 1 };
      const at = reply.startsWith("{") ? (finding.pointer ?? "") : { offset: 0, length: "HTTP 200".length };
      this.annotations.set(source.line, { request, probeNumber: index + 1 });
      this.report.add({ ...finding, source, at, from: "server" });
    }
  }

  /** Records a packet, and gives it as the linter takes it. Of one that cannot be read, it reports why. */
  #entryOf(packet: Packet, connection: string | undefined): Entry | undefined {
    const { from, headers, status, replyStatus, flaw, bytes } = packet;
    if (packet.isTooLarge) {
      this.report.add({ note: `a line from the server is neither recorded nor checked: ${TOO_LARGE}` });
      this.report.add({ gap: { from, connection } });
      return undefined;
    }
    const line = transcriptLine(this.redactor.hideFrame(packet), connection);
    const source = { text: line.toString().trimEnd(), line: this.lines.push(line) };
    if (packet.message === undefined && isJson(bytes)) {
      // It is JSON past a limit, such as that on depth, which the reader of transcripts names.
      for (const item of transcriptItems(readSource(source))) this.report.add(item);
      return undefined;
    }
    const message = packet.message === undefined ? bytes.toString() : packet.message;
    return { source, message, root: "/message", connection, flaw, envelope: { from, headers, status, replyStatus } };
  }
}
