/** These tokens mark a place or count text, and findings must show them. */
const HARMLESS_TOKEN = "progress|page|next|continuation|pagination|cursor|cancel|cancellation|max|min|per|stop|eos";
const KINDS = [
  "authorization|cookies?|credentials?|secrets?|pass(?:words?|wd|phrase|code)|x-auth",
  "(?:access|account|api|app|auth|encryption|functions|license|master|private|secret|signing|subscription)[-_]?keys?",
  `(?<!(?:${HARMLESS_TOKEN})[-_]?)token|(?:access|api|auth)[-_]?tokens`,
];
const NAME = new RegExp(`(?:${KINDS.join("|")})(?:[-_]?(?:value|base|hash|\\d{1,2}))?$`, "i");
/** In capitals, as in `STRIPE_KEY`, these name a credential. `sort_key` does not. */
const VARIABLE = /[A-Z\d]_(?:KEY|PASS|PWD|PAT)$/;
/** These name a credential in a header, a cookie or a URL. As a key in a message they are too common to mean one. */
const SHORT_NAME = /(?:^|[-_.])(?:key|pin|pass|pwd|auth|sig|signature|sid|session|jwt)$/i;
const PART_OF_NAME = /token|secret|password|(?:api|access)[-_]?key|x-auth/i;
/** As in `X-Token-Limit`. */
const SETTING = new RegExp(`(?:^|[-_])(?:limit|budget|count|type|ttl|allow|${HARMLESS_TOKEN})(?:[-_]|token|$)`, "i");

/** Whether a key, a variable or an option of this name holds a credential. */
export function isCredentialName(name: string): boolean {
  return NAME.test(name) || VARIABLE.test(name);
}

/** Whether a header, a cookie or a query parameter of this name holds a credential. */
export function isCredentialParameter(name: string): boolean {
  return (isCredentialName(name) || SHORT_NAME.test(name) || PART_OF_NAME.test(name)) && !SETTING.test(name);
}
