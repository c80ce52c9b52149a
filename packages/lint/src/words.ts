export function formatNumber(count: number): string {
  // toLocaleString would load the locale data on every short run.
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1)}…` : text;
}
