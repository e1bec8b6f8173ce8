import { matchSpans, type Span } from "../base/spans.ts";
import { longRunFinder } from "./long_runs.ts";

// docs/project/packaging.md says why these are not taken from a library.
const SHAPES = [
  /sk-(?:proj|ant|or|svcacct|admin)-[\w-]{20,}/, // OpenAI, Anthropic, OpenRouter
  /c?sk-[A-Za-z0-9]{32,}/, // OpenAI's older keys, DeepSeek, Cerebras
  /ek_[0-9a-f]{32}/, // OpenAI Realtime
  /(?<!\/)AIza[\w-]{35}/, // Google
  /ya29\.[\w-]{20,}/, // Google OAuth
  /(?:AKIA|ASIA)[A-Z0-9]{16}/, // AWS
  /(?<!\/)ABSK[A-Za-z0-9+/]{100,}=*/, // Bedrock
  /(?:gsk_|hf_|xai-|pplx-|gh[pousr]_)[A-Za-z0-9]{30,}/,
  /(?:[sr]k_live_|whsec_|github_pat_|tvly-|xox[abp]-)[\w-]{24,}/, // Tools' services
  /(?:bedrock-api-key-|sk_(?:car|test)_|rk_test_|sk-lf-|lsv2_(?:pt|sk)_|pcsk_|nvapi-|tgp_v1_|jina_|llx-|sk-api-|GOCSPX-)(?=[\w+/=-]{0,64}[A-Z\d])[\w+/=-]{24,}/,
  /(?:r8_|fw_|npm_|ntn_|secret_|lin_api_|vc[pikar]_|shp(?:at|ca|pa|ss)_|sbp_|do[opr]_v1_|hrku-|rpa_|e2b_|apify_api_)(?=[a-z]{0,64}[A-Z\d])(?=[A-Za-z]{0,64}\d)[A-Za-z\d]{32,}/,
  /(?:gl(?:pat|ptt|rt|dt)-|xox[eors]-|xapp-\d-|dckr_pat_|figd_|glsa_|sb_secret_|sntry[su]_|pypi-AgE|ATATT3|hv[sbr]\.|dp\.(?:pt|st)\.|1\/\/0)(?=[\w=-]{0,64}\d)[\w=-]{20,}/,
  /(?:glc_|ops_)ey[A-Za-z\d+/]{32,}=*/, // Grafana, 1Password
  /(?:fc-|dapi|SK)[\da-f]{32}|sk_[\da-f]{48}/, // Firecrawl, Databricks, Twilio, ElevenLabs
  /SG\.[\w-]{16,32}\.[\w-]{32,64}/, // SendGrid
  /pat[A-Za-z\d]{14}\.[\da-f]{64}/, // Airtable
  /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  /\d{8,10}:AA[\w-]{33}/, // Telegram
  /[MNO][\w-]{23,25}\.[\w-]{6}\.(?=[\w-]{0,38}\d)[\w-]{27,38}/, // Discord
  /eyJ[\w-]{8,512}\.eyJ[\w-]{8,8192}\.[\w-]{16,}/, // JSON Web Tokens
];

// Base64, such as a signature or an image, holds any short prefix somewhere.
// So a key must stand alone, although it may follow an escape such as `\n`.
// It may follow the backslash of a path too, or the `/`, unless base64 could
// spell all of it.
const PATTERN = between(
  "(?<=^|[^\\w+-]|\\\\(?:[bfnrt]|u[\\da-fA-F]{4})|%[0-9A-F]{2})",
  "(?![\\w+-])",
);
// Every key lies in such a run, and little else does.
const findLongRuns = longRunFinder(/[\w+/=.:-]/, 20);
// In binary formats, the tags and lengths around a string may look like letters.
const IN_BYTES = between("(?<![\\w+/-]{4}|[a-z]{2})", "(?![\\w+-]{4})");

// A header that a body quotes. Stand-ins such as YOUR_TOKEN_HERE have no digit.
const BEARER = /\bBearer (?=[\w.~+/-]{0,64}\d)([\w.~+/-]{20}[\w.~+/-]*=*)/g;

// A message can afford a false alarm, which would spoil a recording.
const KEY_LIKE =
  /\b(?:sk-|gsk_|hf_|xai-|AIza|AKIA|ASIA)[\w-]{16,}|[?&]key=([\da-fA-F-]{24,128})\b/g;

function between(before: string, after: string): RegExp {
  const shapes = SHAPES.map(({ source }) => source).join("|");
  return new RegExp(`${before}(?:${shapes})${after}`, "g");
}

function findWith(text: string, ...patterns: RegExp[]): Span[] {
  const runs = findLongRuns(text);
  return patterns.flatMap((pattern) =>
    runs.flatMap((run) => {
      const from = Math.max(0, run.start - 1);
      return matchSpans(text.slice(from, run.end), pattern)
        .map(({ start, end }) => ({ start: from + start, end: from + end }));
    })
  ).concat(matchSpans(text, BEARER));
}

/** Finds text that has the unmistakable shape of a service's key. */
export function findKeyShapes(text: string): Span[] {
  return findWith(text, PATTERN);
}

/** Finds the same in bytes, given as a character for each. */
export function findKeyShapesInBytes(bytes: string): Span[] {
  return findWith(bytes, PATTERN, IN_BYTES);
}

/** Finds what merely starts like a key, for hiding in a message. */
export function findKeyLikes(text: string): Span[] {
  return matchSpans(text, KEY_LIKE);
}
