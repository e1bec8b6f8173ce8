import { toBytes, toText } from "../../internal/base/bytes.ts";
import {
  encodeMultipart,
  type FormPart,
} from "../../internal/base/multipart.ts";
import {
  type Finder,
  replaceSpans,
  type Span,
} from "../../internal/base/spans.ts";
import { Detector, type Found } from "../../internal/secrets/mod.ts";
import { type Body, contentOf, toBody } from "../format/body.ts";
import type { HeaderLists } from "../format/document.ts";
import type { Piece, SharedBody } from "../format/shared_body.ts";
import { mapBodyTexts, type TextKind } from "./body_texts.ts";
import { findAcrossDeltas } from "./deltas.ts";
import { headerFilter, RESPONSE_HEADERS } from "./headers.ts";
import { keepingHost, keepingNumber } from "./keep_syntax.ts";
import { isSearchedByPiece, pieceMapper } from "./map_pieces.ts";
import { findPrivateHosts } from "./private_hosts.ts";
import { BOUNDARY, formOf, isUpload, uploadMarker } from "./uploads.ts";

/** What stands in for a secret, unless the options say otherwise. */
export const REPLACEMENT = "[FILTERED]";

/** What to keep off disk, beyond what always is. */
export interface RedactOptions {
  /**
   * Changes the response headers that are stored. For each name or `*` pattern,
   * `true` keeps it, `false` drops it and a string replaces its value. The last
   * rule that matches wins. Cookies and credentials cannot be kept.
   */
  headers?: Record<string, boolean | string>;
  /** More query parameters whose values are secret. */
  query?: string[];
  /** More body fields whose values are secret, by any part of their name. */
  fields?: string[];
  /** Fields, parameters and variables that hold no secret, by their whole name. */
  allow?: string[];
  /** Values to replace wherever they appear. Unset variables may be listed. */
  secrets?: (string | undefined)[];
  /** Rewrites each URL and text body. Run twice, it must change no more. */
  text?: (text: string) => string;
  /** Whether uploaded files become a marker and a digest. @default true */
  uploads?: boolean;
  /** What stands in for a secret. @default "[FILTERED]" */
  replacement?: string;
}

const FORM_FIELD = "secret field";
/** How many clean texts are remembered, and how long each may be. */
const MAX_CLEAN = 256;

/**
 * Takes secrets out of traffic.
 *
 * A secret is known by its name or shape, or because it was seen elsewhere: show
 * the redactor everything with the `learn` methods before redacting anything.
 */
export class Redactor {
  readonly replacement: string;
  /** Keeps the response headers that may be stored. */
  readonly keepHeaders: (headers: HeaderLists) => HeaderLists;
  /** What finds the secrets, and holds those that were learnt. */
  readonly detector: Detector;
  readonly #options: RedactOptions;
  readonly #wary: boolean;
  #kinds = new Set<string>();
  /** Off at first, as older files have a mask in the middle of their base64. */
  #opensFiles = false;
  readonly #learnt = new WeakSet<Piece>();
  /** A file has the same few URLs and header values over and over. */
  readonly #learntUrls = new Set<string>();
  /** The pieces that have nothing to teach any redactor with these options. */
  #barren = new WeakSet<Piece>();
  /** What masks shared bodies, for as long as no more secrets are known. */
  #masker?: { known: number; mask(body: SharedBody): Body };

  /** The same for the few URLs, methods and header values that have nothing to mask. */
  #clean = { known: 0, texts: new Set<string>() };

  /** @param wary Whether to mask all that a message would. */
  constructor(options: RedactOptions = {}, wary = false) {
    const { replacement = REPLACEMENT, headers = {} } = options;
    if (!/^[^\s"\\&#\p{Cc}]+$/u.test(replacement)) {
      throw new TypeError(
        `Cannot use ${JSON.stringify(replacement)} as redact.replacement: it ` +
          "has to stand in JSON and URLs\nUse text without spaces, quotes, " +
          'backslashes, "&" or "#"',
      );
    }
    this.replacement = replacement;
    this.keepHeaders = headerFilter(RESPONSE_HEADERS, headers);
    this.#options = options;
    this.#wary = wary;
    this.detector = new Detector({ ...options, replacement, wary });
  }

  /** A redactor with the same options, that has learnt only the environment. */
  fresh(): Redactor {
    const fresh = this.scratch();
    fresh.#kinds = this.#kinds;
    return fresh;
  }

  /** The same, for text that is not stored, and so adds nothing to `maskedKinds`. */
  scratch(wary: boolean = this.#wary): Redactor {
    const scratch = new Redactor(this.#options, wary);
    scratch.detector.learnVariables();
    scratch.#opensFiles = true;
    scratch.#barren = this.#barren;
    return scratch;
  }

  /**
   * The kinds of value that this redactor, or one made from it by `fresh`, has
   * kept out so far, in plain words such as "authorization header".
   */
  maskedKinds(): string[] {
    return [...this.#kinds].sort();
  }

  /** @param received Whether they are those of a response. */
  learnHeaders(headers: HeaderLists, received?: boolean): void {
    for (const [name, values] of Object.entries(headers)) {
      for (const value of values) {
        if (!this.detector.learnHeader(name, value, received)) continue;
        this.#kinds.add(`${name.toLowerCase()} header`);
      }
    }
  }

  learnUrl(url: string): void {
    if (this.#learntUrls.has(url)) return;
    this.#learntUrls.add(url);
    this.detector.learnFound(this.detector.findInUrl(url));
    this.detector.learnFound(this.detector.findNamed(url));
    this.#learnHidden(url);
  }

  async learnBody(body: Body): Promise<void> {
    const { detector } = this;
    for (const part of formOf(body) ?? []) {
      if (!this.#isSecretPart(part)) continue;
      detector.learn(toText(part.content), FORM_FIELD);
    }
    if (isSearchedByPiece(body)) {
      for (const piece of body.pieces) {
        if (this.#barren.has(piece) || this.#learnt.has(piece)) continue;
        const found = this.#learnTexts([piece.text], "document");
        (found > 0 ? this.#learnt : this.#barren).add(piece);
      }
      return;
    }
    await mapBodyTexts(body, (texts, kind) => {
      this.#learnTexts(texts, kind);
      return texts;
    });
  }

  /** Gives how much there was to learn from. */
  #learnTexts(texts: string[], kind: TextKind): number {
    const { detector } = this;
    let found = this.#learnHidden(texts.join("\n"), kind);
    if (kind === "bytes") return found;
    search(texts, kind, (text) => {
      const named = detector.findNamed(text);
      detector.learnFound(named);
      found += named.length + detector.findInFiles(text).length;
      return [];
    });
    return found;
  }

  /** Redacts a URL that is requested or redirected to. */
  url(url: string): string {
    const inUrl = this.#noted(url, this.detector.findInUrl(url));
    const spans = [...inUrl, ...this.#findAgain(url)];
    return this.#rewrite(url, spans.map((span) => keepingHost(url, span)));
  }

  /** Redacts free text, such as an error's message. */
  text(text: string): string {
    return this.#rewrite(text, this.#findAgain(text));
  }

  /** Redacts the values of headers, any of which may be a URL. */
  headers(headers: HeaderLists): HeaderLists {
    return Object.fromEntries(
      Object.entries(headers).map(([name, values]) => [
        name,
        values.map((value) => this.url(value)),
      ]),
    );
  }

  /** Redacts a body. In opaque bytes, only secrets of known value are found. */
  body(body: Body): Promise<Body> {
    // The user's own function is promised whole bodies.
    if (!this.#options.text && isSearchedByPiece(body)) {
      const { known } = this.detector;
      if (this.#masker?.known !== known) {
        const mask = pieceMapper((text) => this.#texts([text], "document")[0]);
        this.#masker = { known, mask };
      }
      return Promise.resolve(this.#masker.mask(body));
    }
    return mapBodyTexts(body, (texts, kind) => {
      if (kind === "bytes") {
        const spans = this.#noted(texts[0], this.detector.findKnown(texts[0]));
        return [replaceSpans(texts[0], spans, this.replacement)];
      }
      return this.#texts(texts, kind);
    });
  }

  /** Redacts the messages of a socket, over which a secret may be split. */
  async messages(bodies: readonly Body[]): Promise<Body[]> {
    const texts = this.#texts(
      bodies.map((body) => "text" in body ? body.text : ""),
      "stream",
    );
    const redacted: Body[] = [];
    for (const [i, body] of bodies.entries()) {
      redacted.push(
        "text" in body ? { ...body, text: texts[i] } : await this.body(body),
      );
    }
    return redacted;
  }

  /** Redacts a request's body, which may be a form with files. */
  async requestBody(body: Body): Promise<Body> {
    const form = formOf(body);
    if (form === undefined) return this.body(body);
    const parts = await Promise.all(form.map(async (part) => ({
      ...part,
      filename: part.filename && this.text(part.filename),
      content: toBytes(await this.#partContent(part)),
    })));
    return toBody(encodeMultipart(parts, BOUNDARY));
  }

  /** Finds everything in a text that must not be stored. */
  readonly #find = (text: string): Found[] =>
    this.#noted(text, [
      ...this.detector.find(text),
      ...this.#opensFiles ? this.detector.findInFiles(text) : [],
      ...findPrivateHosts(text),
    ]);

  /** The same for a text that is likely to come again. */
  #findAgain(text: string): Found[] {
    const { known } = this.detector;
    if (this.#clean.known !== known || this.#clean.texts.size > MAX_CLEAN) {
      this.#clean = { known, texts: new Set() };
    }
    if (this.#clean.texts.has(text)) return [];
    const found = this.#find(text);
    if (found.length === 0 && text.length <= MAX_CLEAN) {
      this.#clean.texts.add(text);
    }
    return found;
  }

  #noted(text: string, found: Found[]): Found[] {
    for (const { start, end, kind } of found) {
      if (text.slice(start, end) !== this.replacement) this.#kinds.add(kind);
    }
    return found;
  }

  async #partContent(part: FormPart): Promise<ReturnType<typeof contentOf>> {
    if (this.#isSecretPart(part)) {
      this.#kinds.add(FORM_FIELD);
      return this.replacement;
    }
    if (!isUpload(part) || this.#options.uploads === false) {
      return contentOf(await this.body(toBody(part.content)));
    }
    this.#kinds.add("uploaded file");
    return await uploadMarker(part.content);
  }

  #isSecretPart(part: FormPart): boolean {
    return !isUpload(part) &&
      this.detector.isSecretField(part.name, toText(part.content));
  }

  #texts(texts: string[], kind: TextKind): string[] {
    return search(texts, kind, this.#find).map((spans, i) =>
      this.#rewrite(texts[i], spans.map((s) => keepingNumber(texts[i], s)))
    );
  }

  #rewrite(text: string, spans: Span[]): string {
    const redacted = replaceSpans(text, spans, this.replacement);
    return this.#options.text?.(redacted) ?? redacted;
  }

  #learnHidden(text: string, kind?: TextKind): number {
    const secrets = this.detector.hiddenIn(text, kind === "bytes");
    for (const secret of secrets) {
      this.detector.learn(secret, "encoded credential");
    }
    return secrets.length;
  }
}

function search(texts: string[], kind: TextKind, find: Finder): Span[][] {
  const split = kind === "stream" ? findAcrossDeltas(texts, find) : [];
  // Where both find the same stretch, the first is kept: see `mergeSpans`.
  return texts.map((text, i) => [...split[i] ?? [], ...find(text)]);
}
