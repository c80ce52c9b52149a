import { withoutContents } from "@mcp-schema/lint/internal";
import { methodOf, type Packet } from "../connection/connection.js";
import type { Finding, Format } from "../output/format.js";
import type { Purpose } from "./visit.js";

/** Stands for the file of a probe that is not in the transcript. */
const PROBE_FILE = "<probe>";
const WITHHELD = "(not shown, since it may be private; --out records it)";

/** What a report says of a line besides its findings, and whether it shows the line. */
export interface Annotation extends Partial<Purpose> {
  /** The probe that the line answers, as it was sent. */
  readonly request?: string | undefined;
  /** The line's message. */
  readonly content?: unknown;
  /** Counts the probes that are not in the transcript. */
  readonly probeNumber?: number;
}

/** Takes packets in wire order. One that names no request, such as a log, is put down to the latest. */
export function annotator(purposes: ReadonlyMap<unknown, Purpose>): (packet: Packet) => Annotation {
  const requests = new Map<unknown, Packet>();
  let latest: unknown;
  let hasReadPrivate = false;
  return (packet) => {
    const isRequest = packet.from === "client" && packet.requestId !== undefined && methodOf(packet.message);
    if (isRequest) {
      latest = packet.requestId;
      requests.set(latest, packet);
    }
    const purpose = purposes.get(packet.requestId ?? latest);
    hasReadPrivate ||= purpose?.isPrivate ?? false;
    if (isRequest) return { ...purpose, isPrivate: false };
    const request = purpose && !purpose.isPrivate ? requests.get(packet.requestId) : undefined;
    // A log of what was read may come at any later time.
    const isPrivate =
      packet.from === "server" && hasReadPrivate && (!request || methodOf(packet.message) !== undefined);
    const shown = { isPrivate, content: packet.message, request: request?.bytes.toString() };
    return { ...((purpose?.isPrivate || request) && purpose), ...shown };
  };
}

/** Makes a finding say which request it is about, and keeps what may be private out of the report. */
export function annotated(
  format: Format,
  byLine: ReadonlyMap<number, Annotation>,
  hide: (text: string) => string,
): Format {
  const annotate = (finding: Finding): Finding => {
    const { remark = "", request, isPrivate, content, probeNumber } = byLine.get(finding.line) ?? {};
    const line = probeNumber ?? finding.line;
    return {
      ...finding,
      file: probeNumber ? PROBE_FILE : finding.file,
      line,
      message: (isPrivate ? withoutContents(finding, content) : finding.message) + hide(remark),
      place: { ...finding.place, line, ...(isPrivate && { lineText: "", start: 0, length: 0 }) },
      request: request && hide(request),
    };
  };
  return {
    finding: (finding) => format.finding(annotate(finding)),
    message: (each) => format.message?.(byLine.get(each.line)?.isPrivate ? { ...each, text: () => WITHHELD } : each),
    note: (file, text) => format.note?.(file, text),
    summary: (outcomes) => format.summary(outcomes),
  };
}
