/**
 * What a name says of its value: that it is a credential, or that it is one if it looks like one. `pwd` may hold a
 * folder, and `auth` the word "none".
 */
export type Secrecy = "certain" | "possible" | undefined;

/** Most names have none of these, and need no closer look. */
const HINT = /key|token|secret|pass|pwd|pat$|auth|cookie|cred|jwt|otp|bearer|verifier|assertion/i;
/** These tokens mark a place or count text, and findings must show them. */
const HARMLESS_TOKEN =
  "progress|(?:next)?page|next|continuation|pagination|cursor|sync|resume|resumption|cancel|cancellation|max|min|per|stop|eos";
const KEY_KINDS =
  "access|account|admin|api|app|auth|consumer|encryption|functions|hmac|license|master|private|secret|signing|ssh|subscription";
const KINDS = [
  "authorization|cookies?|credentials?|secrets?|pass(?:words?|wd|phrase|code)|x_auth",
  `(?:${KEY_KINDS})_?keys?`,
  `(?<!(?:^|_)(?:${HARMLESS_TOKEN})_?)token|(?:access|api|auth)_?tokens`,
];
/** What may follow the name of a credential, as in `SECRET_KEY_BASE`. */
export const NAME_SUFFIX = String.raw`(?:[-_]?(?:value|string|base|base64|hash|pem|confirm|confirmation|\d\d?))?`;

// These patterns take a name in snake case.
const CERTAIN = new RegExp(`(?:${KINDS.join("|")})${NAME_SUFFIX}$`);
const POSSIBLE =
  /(?:^|_)(?:pass|pwd|pat|auth|creds|jwt|t?otp|bearer|secret_id|code_verifier|client_assertion|(?:client|service|session|shared|openai|anthropic|stripe)_key)$/;
/** These name a credential in a header, a cookie or a URL. As a key in a message they are too common to mean one. */
const PARAMETER =
  /(?:^|_)(?:key|pin|pass|pwd|auth|sig|signature|sid|session|jwt)$|token|secret|password|(?:api|access)_?key|x_auth/;
/** As in `X-Token-Limit`. */
const SETTING = new RegExp(`(?:^|_)(?:limit|budget|count|type|ttl|${HARMLESS_TOKEN})(?:_|token|$)`);

/** In capitals, as in `STRIPE_KEY`, these name a credential. `sort_key` does not. */
const VARIABLE = /[A-Z\d]_(?:KEY|PASS|PWD|PAT)$/;
/** One word with letters and digits that is no path, address or pattern. */
const LOOK = /^(?![/~.^#]|\w+:[\\/])(?=\D*\d)(?=[^a-z]*[a-z])\S{6,}$/i;

/** For the name of a key, a variable or an option. */
export function secrecyOf(name: string): Secrecy {
  if (!HINT.test(name)) return undefined;
  const words = snakeCase(name);
  if (CERTAIN.test(words) || VARIABLE.test(name)) return "certain";
  return POSSIBLE.test(words) ? "possible" : undefined;
}

export function isCredential(secrecy: Secrecy, value: string): boolean {
  return secrecy === "certain" || (secrecy === "possible" && LOOK.test(value));
}

/** Whether a header, a cookie or a query parameter of this name holds a credential. */
export function isCredentialParameter(name: string): boolean {
  const words = snakeCase(name);
  return secrecyOf(name) === "certain" || (PARAMETER.test(words) && !SETTING.test(words));
}

function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[-. ]/g, "_").toLowerCase();
}
