import { close } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { Side } from "@mcp-schema/core";
import { die } from "../connection/exit.js";
import { Pump, write } from "../connection/pump.js";
import { Subprocess } from "../connection/subprocess.js";
import { waitAtMost } from "../connection/wait.js";
import { EXIT } from "../errors.js";
import { HostLog } from "../output/host-log.js";
import { styleOf } from "../output/text.js";
import { Observer } from "./observer.js";
import type { TapOptions } from "./setup.js";
import { SignalRelay } from "./signals.js";

/** A host that sees the output end may kill the tap, so the checks get this long to report first. */
const OUTPUT_GRACE_MS = 500;
/** How long the host gets to read the last output and findings. */
const LAST_WORDS_MS = 2000;

/** Runs a server between this process's standard streams, and ends this process as the server ends. */
export async function tap(command: string, args: readonly string[], options: TapOptions, entry: URL): Promise<never> {
  const signals = new SignalRelay(() => new Subprocess(command, args));
  const { server } = signals;
  await server.started;
  // A write's callback gets the error too.
  process.stdout.on("error", () => {});

  const log = new HostLog(process);
  const observer = new Observer(entry, { options, style: styleOf(process.stderr) }, log);
  const relay = (from: Side, source: Readable, sink: Writable): Pump =>
    new Pump(source, (chunk) => {
      // Observed first, so that whatever a peer has seen is in the recording, and no answer precedes its request.
      observer.observe(from, chunk);
      return write(sink, chunk);
    });
  const input = relay("client", process.stdin, server.stdin);
  const output = relay("server", server.stdout, process.stdout);
  const serverLog = new Pump(server.stderr, async (chunk) => log.relay(chunk));
  void input.done.then(() => {
    observer.close("client", input.state === "ended" ? "ended" : "broken");
    server.stdin.end();
  });
  // A server may close its output and live on. Node never closes descriptor 1 of its own accord.
  void output.done.then(() => sleep(OUTPUT_GRACE_MS)).then(() => close(1, () => {}));

  const { status, signal } = await signals.ended();
  const drained = Promise.all([output.drain(), serverLog.drain()]);
  const stopped = new Promise<NodeJS.Signals>((resolve) => {
    signals.onLateSignal = resolve;
  });
  // Output that a host does not read must not keep the tap alive once the host wants it gone.
  await Promise.race([signals.interruption ? waitAtMost(LAST_WORDS_MS, drained) : drained, stopped]);
  process.stdin.destroy();
  await Promise.race([input.done, stopped]);
  const wasInterrupted = signals.interruption ?? signal;
  observer.close("server", output.state === "broken" ? "broken" : wasInterrupted ? "interrupted" : "ended");
  void stopped.then((name) => observer.checker.giveUp(`${name} came first; "mcp-schema lint" checks a recording`));
  await observer.end();
  await waitAtMost(LAST_WORDS_MS, log.end());

  if (options.fail && observer.checker.errors > 0) process.exit(EXIT.faulty);
  if (signal) die(signal);
  process.exit(options.fail && status === 0 && !observer.isComplete ? EXIT.unusable : status);
}
