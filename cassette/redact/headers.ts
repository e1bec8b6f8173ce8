import {
  carriesCredential,
  holdsCredential,
  isSensitiveHeader,
} from "../../internal/secrets/mod.ts";
import { wildcard } from "../../internal/base/wildcard.ts";
import type { HeaderLists } from "../format/document.ts";

/** For each name or `*` pattern: keep it, drop it, or store this value instead. */
export type HeaderRules = Readonly<Record<string, boolean | string>>;

/** The response headers that clients act on. */
export const RESPONSE_HEADERS: HeaderRules = {
  "content-type": true,
  "content-disposition": true,
  "content-range": true,
  "location": true,
  "operation-location": true,
  "link": true,
  "retry-after": true,
  "retry-after-ms": true,
  "x-should-retry": true,
  "ratelimit*": true,
  "x-ratelimit*": true,
  "anthropic-ratelimit-*": true,
  "x-amzn-errortype": true,
  "x-amzn-bedrock-*": true,
  "x-goog-upload-*": true,
  "mcp-session-id": true,
  "mcp-protocol-version": true,
};

/**
 * Makes a filter that keeps what the last matching rule keeps.
 *
 * @throws {TypeError} If a rule asks by name for a sensitive header.
 */
export function headerFilter(
  ...rules: readonly HeaderRules[]
): (headers: HeaderLists) => HeaderLists {
  const entries = rules.flatMap((set) => Object.entries(set)).reverse();
  for (const [name, action] of entries) {
    const isChecked = action === false || Object.hasOwn(RESPONSE_HEADERS, name);
    if (isChecked || !isSensitiveHeader(name)) continue;
    throw new TypeError(
      `Cannot store the header "${name}": it carries credentials or ` +
        "identifies an account\nRemove it from the options",
    );
  }
  // Most cassettes are only replayed, and never need the patterns.
  let patterns: RegExp[] | undefined;
  const keepers = new Map<string, typeof entries[number] | undefined>();
  const keeperOf = (name: string) => {
    if (keepers.has(name)) return keepers.get(name);
    patterns ??= entries.map(([pattern]) => wildcard(pattern));
    const rule = entries[patterns.findIndex((p) => p.test(name))];
    const keeps = rule !== undefined && (rule[1] ?? false) !== false;
    keepers.set(name, keeps && !isSensitiveHeader(name) ? rule : undefined);
    return keepers.get(name);
  };
  return (headers) =>
    Object.fromEntries(
      Object.entries(headers).flatMap(([name, values]) => {
        const rule = keeperOf(name);
        if (rule === undefined) return [];
        const [pattern, action] = rule;
        // A key of some other service, such as `x-functions-key`.
        const secret = pattern.includes("*") && (/key$/i.test(name)
          ? carriesCredential(name)
          : values.some((value) => holdsCredential(name, value)));
        return secret
          ? []
          : [[name, action === true ? values : [action as string]]];
      }),
    );
}
