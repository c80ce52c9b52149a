/** Each POST needs a socket, and many systems allow a process 1,024 open files. */
const MAX_OPEN_REQUESTS = 500;
const MAX_OPEN_OTHERS = 100;
/** A reply that waits to be read costs about 300 kB, so a burst is let out in waves of this many requests. */
const WAVE_SIZE = 100;
/** A request that takes longer than this makes room for the next wave, unless large replies are coming in. */
const WAVE_MS = 500;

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
const requests = new Slots(MAX_OPEN_REQUESTS);
const wave = new Slots(WAVE_SIZE);
/** Notifications and responses have their own limit, since open requests may be waiting for them. */
const others = new Slots(MAX_OPEN_OTHERS);

/** Waits until a message may be posted. Call the function that it gives when the POST has ended. */
export async function admit(isRequest: boolean): Promise<() => void> {
  if (!isRequest) return others.take().then(() => () => others.release());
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
