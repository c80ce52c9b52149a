import {
  type Entry,
  markOf,
  type Report,
  readSource,
  TOO_LARGE,
  transcriptItems,
  within,
} from "@mcp-schema/lint/internal";
import type { Packet } from "../connection/connection.js";
import type { Redactor } from "../connection/redactor.js";
import { isJson, transcriptLine } from "../connection/transcript.js";
import type { PacketProblem } from "./rules.js";
import type { Visit } from "./visit.js";

/**
 * Writes conversations down as one transcript, and hands each packet to the linter. The linter sees what was really
 * sent; the transcript, which findings quote, has the user's credentials hidden.
 */
export class Transcript {
  readonly lines: Buffer[] = [];
  readonly #report: Report;
  readonly #redactor: Redactor;

  constructor(report: Report, redactor: Redactor) {
    this.#report = report;
    this.#redactor = redactor;
  }

  /** `connection` is the name that its lines get, if it is one of several. */
  add(visit: Pick<Visit, "revision" | "version" | "packets" | "faults">, connection: string | undefined): void {
    const report = this.#report;
    const faults = new Map(visit.faults.map(({ packet }): [Packet, PacketProblem[]] => [packet, []]));
    for (const fault of visit.faults) faults.get(fault.packet)?.push(fault);
    report.open(connection, visit.revision, visit.version);
    for (const packet of visit.packets) {
      const entry = this.#entryOf(packet, connection);
      if (!entry) continue;
      report.add(entry);
      for (const { packet: _, pointer, ...fault } of faults.get(packet) ?? []) {
        report.add({ ...fault, ...within(markOf(entry), pointer), from: "server" });
      }
    }
    report.add({ closes: connection });
  }

  /** Records a packet, and gives it as the linter takes it. Of one that cannot be read, it reports why. */
  #entryOf(packet: Packet, connection: string | undefined): Entry | undefined {
    const { from, headers, status, replyStatus, flaw, bytes } = packet;
    if (packet.isTooLarge) {
      this.#report.add({ note: `a line from the server is neither recorded nor checked: ${TOO_LARGE}` });
      this.#report.add({ gap: { from, connection } });
      return undefined;
    }
    const line = transcriptLine(this.#redactor.hideFrame(packet), connection);
    const source = { text: line.toString().trimEnd(), line: this.lines.push(line) };
    if (packet.message === undefined && isJson(bytes)) {
      // It is JSON past a limit, such as that on depth, which the reader of transcripts names.
      for (const item of transcriptItems(readSource(source))) this.#report.add(item);
      return undefined;
    }
    const message = packet.message === undefined ? bytes.toString() : packet.message;
    return { source, message, root: "/message", connection, flaw, envelope: { from, headers, status, replyStatus } };
  }
}
