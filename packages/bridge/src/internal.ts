// What the `mcp-schema` command needs besides the public entry. Not for users: any release may change it.
export { embeddedMessages } from "./connection/embedded-messages.js";
export { compareRevisions, type Difference } from "./revision-diff/revisions.js";
export type { Change, ChangeKind } from "./revision-diff/shapes.js";
