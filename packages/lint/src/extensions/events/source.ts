const specification =
  "https://github.com/modelcontextprotocol/ext-events/blob/24727f38a180b1bde5df1c6eae580ea0a0b703ee/specification/beta/events/events.mdx";

export function section(heading: string): string {
  return `${specification}#${heading}`;
}
