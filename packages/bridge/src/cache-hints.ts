/** Stale at once and never shared between users: true of any result. */
export const CAUTIOUS_HINTS = { ttlMs: 0, cacheScope: "private" } as const;
