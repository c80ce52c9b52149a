import { die } from "../connection/exit.js";
import { type TargetOptions, targetOf } from "../connection/target.js";
import { waitAtMost } from "../connection/wait.js";
import { EXIT } from "../errors.js";
import { Inlet } from "./inlet.js";
import { Outlet } from "./outlet.js";
import { Relay } from "./relay.js";

const SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];
/** A server that fails at once must not end the proxy before the host's first request can be told why. */
const FIRST_REQUEST_MS = 500;

export interface ProxyOptions extends TargetOptions {
  readonly repair?: boolean;
  readonly out?: string;
}

/** Serves the host on this process's standard streams until either side ends, and then ends this process. */
export async function proxy(words: readonly string[], options: ProxyOptions): Promise<never> {
  const target = targetOf(words, options);
  const signalled = new Promise<NodeJS.Signals>((resolve) => {
    for (const signal of SIGNALS) process.on(signal, () => resolve(signal));
  });
  const outlet = new Outlet(target.redactor, options.out);
  const relay = new Relay(target, outlet, options.repair === true);
  const inlet = new Inlet((frame) => relay.fromHost(frame), outlet);
  const hostLeft = inlet.done.then(() => relay.finishCalls());

  const ending = await Promise.race([signalled, relay.failed, hostLeft, outlet.broken]);
  const failure = typeof ending === "object" ? ending : undefined;
  if (failure) {
    outlet.remark("error", failure.reason);
    await waitAtMost(FIRST_REQUEST_MS, Promise.race([inlet.hasSpoken, hostLeft]));
  }
  await relay.close(failure?.reason);
  const signal = await Promise.race([signalled, outlet.flushed()]);
  await outlet.end();
  if (signal) die(signal);
  process.exit(failure?.exitCode ?? EXIT.clean);
}
