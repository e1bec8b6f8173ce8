// A model streams a few characters at a time, so a secret that it repeats is in
// no single event. The pieces are joined, searched, and edited where they lie.
import { closingQuote } from "../../wire/exact_json.ts";
import { type Finder, mergeSpans, type Span } from "./spans.ts";

/** The pieces of one running text, such as the `content` of choice 0. */
interface Channel {
  /** For each piece: the index of its text, its start and its end. */
  places: number[];
}

const TOKEN = /"(\w{1,32})"\s*:\s*(?:(")|(\d{1,9}))|^data: ?(?![{[ ])(.*)/gm;
const NEVER_SPLIT =
  /^(?:id|\w+_id|object|type|model|role|system_fingerprint|service_tier|obfuscation|p)$/;

/** For each text of a stream, what `find` finds across its deltas. */
export function findAcrossDeltas(
  texts: readonly string[],
  find: Finder,
): Span[][] {
  const found = texts.map((): Span[] => []);
  for (const { places } of channelsOf(texts)) {
    if (places.length === 3) continue;
    const pieces: string[] = [];
    for (let i = 0; i < places.length; i += 3) {
      pieces.push(texts[places[i]].slice(places[i + 1], places[i + 2]));
    }
    let piece = 0;
    let offset = 0;
    for (const span of mergeSpans(find(pieces.join("")))) {
      for (let at = span.start; at < span.end;) {
        while (offset + pieces[piece].length <= at) {
          offset += pieces[piece++].length;
        }
        const end = Math.min(span.end, offset + pieces[piece].length);
        const shift = places[piece * 3 + 1] - offset;
        // The first piece takes the replacement, and the others lose their share.
        found[places[piece * 3]].push({
          ...at === span.start ? span : { replace: () => "" },
          start: at + shift,
          end: end + shift,
        });
        at = end;
      }
    }
  }
  return found;
}

function channelsOf(texts: readonly string[]): Iterable<Channel> {
  const channels = new Map<string, Channel>();
  for (const [n, text] of texts.entries()) {
    let index = "";
    TOKEN.lastIndex = 0;
    for (let match; (match = TOKEN.exec(text)) !== null;) {
      const [, key = "data", quote, number, line] = match;
      if (number !== undefined) {
        if (/index$/i.test(key)) index = number;
        continue;
      }
      const start = TOKEN.lastIndex - (line?.length ?? 0);
      const end = quote ? closingQuote(text, start - 1) : TOKEN.lastIndex;
      if (end < 0) break;
      TOKEN.lastIndex = end + 1;
      if (end === start || NEVER_SPLIT.test(key)) continue;
      const name = `${key} ${index}`;
      if (!channels.has(name)) channels.set(name, { places: [] });
      channels.get(name)!.places.push(n, start, end);
    }
  }
  return channels.values();
}
