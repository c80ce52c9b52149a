/** A map that keeps at least its latest `limit` entries and at most twice as many, in constant time per operation. */
export class Recent<K, V> {
  #newer = new Map<K, V>();
  #older = new Map<K, V>();
  /** Once true, a missing key no longer proves that it was never set. */
  forgot = false;

  constructor(readonly limit = 10_000) {}

  get size(): number {
    return this.#newer.size + this.#older.size;
  }

  get(key: K | undefined): V | undefined {
    return key === undefined ? undefined : (this.#newer.get(key) ?? this.#older.get(key));
  }

  set(key: K, value: V): void {
    this.delete(key);
    if (this.#newer.size >= this.limit) {
      this.forgot ||= this.#older.size > 0;
      this.#older = this.#newer;
      this.#newer = new Map();
    }
    this.#newer.set(key, value);
  }

  delete(key: K): void {
    this.#newer.delete(key);
    this.#older.delete(key);
  }
}
