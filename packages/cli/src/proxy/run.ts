import { setFlagsFromString } from "node:v8";
import { die } from "../connection/exit.js";
import { targetOf } from "../connection/target.js";
import { waitAtMost } from "../connection/wait.js";
import { EXIT } from "../errors.js";
import type { Io } from "../io.js";
import { readHost } from "./host-reader.js";
import type { ProxyOptions } from "./options.js";
import { Relay } from "./relay.js";
import { Writer } from "./writer.js";

const SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];
/** A server that cannot start must not end the proxy before the host's first request can be told why. */
const FIRST_REQUEST_MS = 500;
/** With hundreds of large replies under way, V8 would let both generations grow to several times the live heap. */
const SMALL_HEAP_FLAGS = "--heap-growing-percent=20 --semi-space-growth-factor=1";

/** Serves the host until either side ends, and gives the exit status. On the process's own streams, it ends the process. */
export async function proxy(words: readonly string[], options: ProxyOptions, io: Io): Promise<number> {
  const target = targetOf(words, options);
  const signalled = new Promise<NodeJS.Signals>((resolve) => {
    if (io === process) for (const signal of SIGNALS) process.on(signal, () => resolve(signal));
  });
  if (io === process && "url" in target) setFlagsFromString(SMALL_HEAP_FLAGS);
  const writer = new Writer(io, target.redactor, options.out);
  const relay = new Relay(target, writer, options);
  const hostLeft = readHost(io.stdin, writer, (frame) => relay.fromHost(frame)).then(() => relay.finishCalls());

  const ending = await Promise.race([signalled, relay.failed, hostLeft, writer.broken]);
  const failure = typeof ending === "object" ? ending : undefined;
  if (failure) {
    writer.remark("error", failure.reason);
    await waitAtMost(FIRST_REQUEST_MS, Promise.race([relay.hostHasSpoken, hostLeft]));
  }
  await relay.close(failure?.reason);
  const signal = await Promise.race([signalled, writer.flushed()]);
  await writer.end();
  if (signal) die(signal);
  const status = failure?.exitCode ?? EXIT.clean;
  // The host's input may still be open, which would keep the process alive.
  if (io === process) process.exit(status);
  return status;
}
