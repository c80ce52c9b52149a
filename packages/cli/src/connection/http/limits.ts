import { methodOf, type Packet } from "../connection.js";

/** A reply that waits to be read costs about 300 kB, so a burst is let out in waves of this many requests. */
const WAVE_SIZE = 100;
/** A request that takes longer than this makes room for the next wave, unless large replies are coming in. */
const WAVE_MS = 200;

/** Lets only so many tasks run at once. The others wait in order. */
class Slots {
  /** Those that run and those that wait. */
  tasks = 0;
  readonly #waiting: (() => void)[] = [];

  constructor(private readonly count: number) {}

  async take(): Promise<void> {
    if (++this.tasks > this.count) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  release(): void {
    this.tasks--;
    this.#waiting.shift()?.();
  }
}

/** Only this many large messages are held in memory at once. The others wait in their sockets. */
export const largeMessages = new Slots(4);
const wave = new Slots(WAVE_SIZE);
// Each POST needs a socket, and many systems allow a process 1,024 open files. Each kind has its own share: tool calls
// may last for hours, and an open request may be waiting for a response or a notification.
const [toolCalls, otherRequests, others] = [new Slots(500), new Slots(200), new Slots(100)];

/** Waits until a message may be posted. Call the function that it gives when the POST has ended. */
export async function admit({ message, requestId }: Packet): Promise<() => void> {
  if (requestId === undefined) return others.take().then(() => () => others.release());
  const requests = methodOf(message) === "tools/call" ? toolCalls : otherRequests;
  await requests.take();
  await wave.take();
  let isInWave = true;
  const leaveWave = (): void => {
    clearInterval(timer);
    if (isInWave) wave.release();
    isInWave = false;
  };
  const timer = setInterval(() => largeMessages.tasks > 1 || leaveWave(), WAVE_MS);
  return () => {
    leaveWave();
    requests.release();
  };
}
