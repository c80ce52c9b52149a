/** Lets only so many tasks run at once. The others wait in order. */
export class Slots {
  #free: number;
  readonly #waiting: (() => void)[] = [];

  constructor(count: number) {
    this.#free = count;
  }

  async take(): Promise<void> {
    if (--this.#free < 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  release(): void {
    this.#free++;
    this.#waiting.shift()?.();
  }
}
