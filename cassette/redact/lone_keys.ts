// Many services take `?key=` for an API key that looks just like an id: a UUID,
// or forty hex digits. The value cannot tell which it is, but the traffic can.
import type { Body } from "../format/body.ts";
import type { Document } from "../format/document.ts";

const KEY = /^(\w+:\/\/[^/?#]*)[^?#]*\?(?:[^#]*&)?key=([^&#]*)/;

/**
 * Each `?key=` that is the only one that its host was ever sent, and that no
 * earlier prompt or reply gave the client.
 */
export function findLoneKeys({ http, ws }: Document): string[] {
  const firsts = new Map<string, { key: string; at: number } | undefined>();
  const requests = [...http.map(({ request }) => request), ...ws];
  for (const [at, { uri }] of requests.entries()) {
    if (!uri.includes("key=")) continue;
    const [, origin, key] = KEY.exec(uri) ?? [];
    if (origin === undefined) continue;
    if (!firsts.has(origin)) firsts.set(origin, { key, at });
    else if (firsts.get(origin)?.key !== key) firsts.set(origin, undefined);
  }
  return [...firsts.values()].flatMap((first) => {
    if (first === undefined) return [];
    const holds = (body: Body) =>
      "text" in body && body.text.includes(first.key);
    const given = http.slice(0, first.at).some(({ request, response }) =>
      holds(request.body) || holds(response.body)
    );
    return given ? [] : first.key;
  });
}
