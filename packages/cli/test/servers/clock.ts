import { onTestFinished, vi } from "vitest";

// A clock for tests with real sockets, on which fake timers would fire before a reply could arrive. Pauses take no
// real time and move `Date.now` ahead, while time limits stay real. A test file puts `sleep` in place with `vi.mock`.
const sleepers = new Set<{ due: number; wake: () => void }>();

export function sleep(milliseconds: number, signal?: AbortSignal) {
  return new Promise<void>((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => sleepers.delete(sleeper) && reject(signal.reason);
    const sleeper = {
      due: Date.now() + milliseconds,
      wake: () => resolve(signal?.removeEventListener("abort", abort)),
    };
    sleepers.add(sleeper);
    signal?.addEventListener("abort", abort);
  });
}

/** While this is set, no pause ends. */
export const clockControl = { isStopped: false };

/** Runs until the test ends. */
export function startClock() {
  clockControl.isStopped = false;
  let now = Date.UTC(2026, 0, 1);
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now);
  const ticks = setInterval(() => {
    const [next] = [...sleepers].sort((a, b) => a.due - b.due);
    if (!next || clockControl.isStopped) return;
    sleepers.delete(next);
    now = Math.max(now, next.due);
    next.wake();
  }, 1);
  onTestFinished(() => {
    clearInterval(ticks);
    clock.mockRestore();
  });
}
