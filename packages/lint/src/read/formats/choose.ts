import type { Line } from "../text/lines.js";
import { claudeCode } from "./claude-code.js";
import { claudeDesktop } from "./claude-desktop.js";
import { STATUS_LINE } from "./curl.js";
import { CURL_COMMAND } from "./curl-command.js";
import { cursor } from "./cursor.js";
import { HostLogReader } from "./host-log.js";
import type { Reader } from "./item.js";
import { JsonReader } from "./json.js";
import { PasteReader } from "./paste.js";
import { FENCE } from "./prose.js";
import { vscode } from "./vscode.js";

const HOST_LOGS = [claudeDesktop, vscode, cursor, claudeCode];

/** Other JSON may stand first in a host's log: a server's own logging, or its configuration. */
const ONE_LINE_MESSAGE = /^\s*(?:\[\s*)?\{(?=\s*").*?"jsonrpc"/s;
/** At the margin, and no part of a JSON value. */
const TEXT = /^(?!true|false|null)[^\s"{}[\],\d-]|^\d+[^\d.,]|^-\D|^\[[^\s"{}[\]]/;
const CAPTION = /:\s*$|^#{2,} |^\*\*\w|^(?:request|response|notification|sent|received)\s*$/i;
const PYTHON_OBJECT = /JSONRPC\w+\(|jsonrpc='2\.0'|'jsonrpc': /;

const pythonLog: Reader = {
  whyNothing: "this log prints Python objects, which do not show what was on the wire",
  push: () => [],
  end: () => [],
};

/** The reader for a file, if this line of it leaves no doubt. */
export function readerByLine({ text }: Line, isFirst: boolean): Reader | undefined {
  if (isFirst && ONE_LINE_MESSAGE.test(text)) return new JsonReader();
  const log = HOST_LOGS.find((format) => format.parse(text)?.kind === "message");
  return log && new HostLogReader(log);
}

/** The reader for a file by the lines at its start that are not blank, none of which was decisive. */
export function readerByHead(head: readonly Line[]): Reader {
  const lines = head.map(({ text }) => text);
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const isPaste = [FENCE, CURL_COMMAND, STATUS_LINE, /^\s*data:\s*[{[]/].some(has);
  // A report may quote a log that has no messages, and then give them by hand.
  if (isPaste && has(/^\s*(?:data: ?)?(?:\{.*)?"jsonrpc"|curl.*jsonrpc/)) return new PasteReader();

  const log = HOST_LOGS.find((format) => lines.some((line) => format.parse(line)));
  if (log) return new HostLogReader(log);
  if (has(PYTHON_OBJECT) && !has(/^\s*\{\s*(?:"|$)/)) return pythonLog;
  if (isPaste) return new PasteReader();

  // Text beside one-line messages, with no caption, is a server's stray output or a damaged line, and so a fault.
  const isCapture = lines.some(
    (line, index) => /^\{\s*"/.test(line) && !CAPTION.test(lines[index - 1] ?? "") && line.includes("}"),
  );
  return has(TEXT) && !isCapture ? new PasteReader() : new JsonReader();
}
