import type { Rank } from "./names.ts";

/** From this length a secret cannot be part of a word by chance. */
export const DISTINCTIVE = 8;
/** From this length a value is unlikely to be a word of a conversation too. */
export const UNIQUE = 12;

/** The word before a credential in an `authorization` header. */
export const SCHEME = "(?:Bearer|Basic|Token|Bot|Key|Api-?Key|OAuth|SSWS) +";

const STAND_INS = [
  /string(?:_value)?|number|integer|boolean|object|array|null|undefined/, // A short-hand schema
  /\$[A-Z]+(?:_[A-Z\d]+)+|\$(?:key|token|secret|password|\d)|%\w{1,40}%|%s|\{\d?\}/,
  /[$#]?\{\{? ?[A-Z_.$][\w.:?$ ()[\]'-]{0,80}\}?\}|\$\(.{1,200}\)/, // A template
  /<[A-Z_ -]{1,40}>|\[[A-Z_ -]{1,40}\]|[A-Z_-]{0,12}(?:\.{3}|…|\*{3,}|x{3,})|/, // A gap to fill in
  /(?:[a-z]{2,8}[-_]){0,3}(?:your|insert|replace)[A-Z_ -]{0,32}(?:key|token|password|secret)(?:[-_ ]here)?/,
  /[\W_]{0,3}(?:filtered|redacted|scrubbed|removed|hidden|masked|dummy|fake|placeholder|unused)(?:[-_][A-Z_-]{1,32})?[\W_]{0,3}/,
  /[a-z-]{1,24}-placeholder|(?<= )(?:token|key)/,
];
const STAND_IN = new RegExp(
  `^(?:${SCHEME})?(?:${STAND_INS.map(({ source }) => source).join("|")})$`,
  "i",
);

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** An ObjectId, a Git or SHA-2 digest, a ULID, a cuid, or `call_…`. */
const ID =
  /^(?:[\da-f]{24}|[\da-f]{40}|[\da-f]{64}|[\da-f]{128}|0[\dA-HJKMNP-TV-Z]{25}|c[a-z\d]{24}|(?!(?:sk|rk|ak|key|api|tok|token|pat|secret|live|test|prod)[-_])[a-z]{2,16}\d{0,3}[-_:/].*)$/;
/** A path, a file's name, a URL, an address or a date. */
const PLACE =
  /^(?:(?:~|\.{0,2})\/[A-Z.]?[a-z_-]+(?:\/|$)|[A-Za-z]:\\|[a-z][a-z\d+]*:\/\/|[au]rn:|[\w.+-]+@[a-z\d-]+\.[a-z.]{2,}$|\d{4}-\d\d-\d\d(?:T|$))|\.(?:json|ya?ml|txt|pem|key|png|jpe?g|pdf|csv|[jt]sx?|py|md|html|zip|gz)$/;

/** What a manifest asks of a package such as `registry-auth-token`. */
const VERSION =
  /^(?:(?:[~^]|[<>]=? ?)\d{1,4}(?:\.[\dx*]{1,4}){0,2}|\d{1,4}\.\d{1,4}\.\d{1,4})(?:-(?:alpha|beta|rc|next|canary|dev)[\w.]{0,16})?$/;
/** What a form or a log says in a secret's place. */
const REMARK =
  /^(?:(?:(?:Confirm|Current|New) [Pp]|P)assword|required(?:\|[a-z].*)?|Required|[Nn]ot (?:set|found|provided|configured))$|^(?=[\w ,.'()-]{9,120}$).*\b(?:is required|must (?:be|contain|have|match)|[Tt]oo (?:short|long|weak|common)|(?:can't|cannot|may not) be (?:blank|empty))\b/;

/** Made up by hand to be a secret, as `sk-test-123` and `secret-key-1` are. */
const SAYS_SO =
  /^(?=.*\d)(?=.{8})(?:sk|tok|pat|(?:[a-z]+[-_]){0,3}secret)[-_][\w-]+$/i;
/** Too short or too plain to be called random, but neither a word nor a number. */
const MIXED = /^(?=[a-z\d]{10,64}$).*[a-z]\d+[a-z]+\d/i;

/** Whether a value only shows where a secret would go, or where one was. */
export function isStandIn(value: string): boolean {
  return value.length < 256 && STAND_IN.test(value);
}

/** Whether a machine made a value up, as it does keys, and also hashes and ids. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /[^!-~]/.test(value) || PLACE.test(value)) {
    return false;
  }
  if (UUID.test(value) || /^(?=.*[a-f])(?=.*\d)[\da-f]{16,}$/i.test(value)) {
    return true;
  }
  let [length, changes, unspoken] = [0, 0, 0];
  for (const run of value.slice(0, 256).match(/[A-Za-z\d]+/g) ?? []) {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)!;
    const numbers = run.match(/\d+/g) ?? [];
    // Few changes of case, but no name either.
    const long = run.length >= 16 && /[a-z]/i.test(run) &&
      (numbers.length > 2 || /\d{6}.*[a-z]|[a-z]{24}|[A-Z]{24}/.test(run) ||
        run.length >= 20 && numbers.join("").length >= 4 && pieces.length > 2);
    if (long) return true;
    length += run.length;
    changes += pieces.length - 1;
    unspoken += pieces.filter((piece) => !/^(?=.*[aeiouy]).{2}/i.test(piece))
      .length;
  }
  return changes >= Math.max(4, length / 4) && unspoken >= 2 ||
    changes >= 2 && isJumble(value.slice(0, 256));
}

/** Whether a value is long or mixes cases, and most of its letters are in nothing like a word. */
function isJumble(value: string): boolean {
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  const letters = pieces.join("");
  const spoken = pieces.filter((piece) => SPOKEN.test(piece)).join("");
  return letters.length >= 10 && spoken.length < letters.length / 2 &&
    (/[a-z]/.test(letters) && /[A-Z]/.test(letters) && pieces.length > 3 ||
      /[a-z\d]{16}/i.test(value));
}

const SPOKEN =
  /^(?!.*(?:[^aeiouy]{5}|q[^u]|[jvz][^aeiouyz]))(?:(?=.*[aeiouy]).{3}|https?$|html$|[xy]ml$|id$|to$|of$|by$|in$)/i;

/**
 * Whether a value is more than a word, a number or a name, so that it means the
 * secret wherever else it stands.
 */
export function looksLikeCredential(value: string): boolean {
  if (value.length < DISTINCTIVE || isStandIn(value) || PLACE.test(value)) {
    return false;
  }
  if (looksRandom(value)) return true;
  if (!/\p{L}/u.test(value)) return /^\d{20,}$/.test(value);
  if (/^[\p{L}\p{M}\s_.,'’-]+$/u.test(value)) {
    // Joined words are a name, unless they are many or call themselves secret.
    return /^[a-z]{20,}$|^(?:[a-z]+-){3,}[a-z]+$|^(?=.*secret)[a-z-]{11,}$/i
      .test(value) && !/^[A-Z]?[a-z]+(?:[A-Z]{1,5}[a-z]+)+$/.test(value);
  }
  return value.split(/\s/, 4).length < 4;
}

/** Whether no value of some length is a secret, under a name of some rank. */
export function isTooShort(rank: Rank, length: number): boolean {
  return rank !== "certain" && length < DISTINCTIVE;
}

/** Whether a value is a secret, under a name of some rank. */
export function isSecretValue(rank: Rank, value: string): boolean {
  if (isTooShort(rank, value.length)) return false;
  if (isStandIn(value) || VERSION.test(value)) return false;
  if (rank === "certain") return !describesSecret(value);
  const token = withoutScheme(value);
  if (rank === "likely") return !/\s/.test(token) && looksLikeCredential(token);
  // A coin is a token too, and is known by its address.
  if (/^0x[\da-f]{40}$/i.test(token)) return false;
  if (SAYS_SO.test(token) && !PLACE.test(token)) return true;
  if (rank === "possible") {
    return looksRandom(token) || MIXED.test(token) ||
      /^[\w-]+[-_]secret$/i.test(token);
  }
  return looksRandom(token) && !UUID.test(token) && !ID.test(token);
}

/** A credential without the `Bearer` or the like before it. */
export function withoutScheme(value: string): string {
  return value.replace(LEADING_SCHEME, "");
}

const LEADING_SCHEME = new RegExp(`^${SCHEME}`, "i");

/** As a label or a schema does: "The password of the account". */
function describesSecret(value: string): boolean {
  return REMARK.test(value) ||
    /^[A-Z][A-Za-z,.'()-]*(?: [A-Za-z,.'()-]+){2,40}$/.test(value) &&
      /\b(?:password|key|token|secret)\b/i.test(value);
}

/** Whether a value is anything but a short word, a small number or a path. */
export function mayBeCredential(value: string): boolean {
  return looksLikeCredential(value) || !isStandIn(value) &&
      !/^(?:.{0,3}|[a-z]{1,7}|\d{1,5}|password|anything|whatever|required|optional)$|^[~.]?\//i
        .test(value);
}
