const specification =
  "https://github.com/modelcontextprotocol/ext-skills/blob/2905a4c7eca759de7c22f9fe3ff6fbbe1ccfcce9/specification/stable/skills.mdx";

export function section(heading: string): string {
  return `${specification}#${heading}`;
}
