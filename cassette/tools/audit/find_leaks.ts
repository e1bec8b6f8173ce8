import { decodeBytes, toText } from "../../../internal/base/bytes.ts";
import { type Data, isContainer } from "../../../internal/base/exact_json.ts";
import { percentDecode } from "../../../protocols/route.ts";
import { wildcard } from "../../../internal/base/wildcard.ts";
import type { Keys } from "../../../internal/base/yaml/locate.ts";
import { type Body, toBody } from "../../format/body.ts";
import type { Document, HeaderLists, Message } from "../../format/document.ts";
import type { Piece, SharedBody } from "../../format/shared_body.ts";
import { mapBodyTexts, type TextKind } from "../../redact/body_texts.ts";
import { findAcrossDeltas } from "../../redact/deltas.ts";
import { isSensitiveHeader, isStandIn } from "../../../internal/secrets/mod.ts";
import { isSearchedByPiece } from "../../redact/map_pieces.ts";
import { findPrivateHosts } from "../../redact/private_hosts.ts";
import { learnDocument } from "../../redact/redact_document.ts";
import type { Redactor } from "../../redact/redactor.ts";
import { mergeSpans, type Span } from "../../../internal/base/spans.ts";
import { formOf, isMarker, isUpload } from "../../redact/uploads.ts";
import type { AuditRule, PendingFinding } from "./finding.ts";
import type { AuditOptions } from "./options.ts";

/** A form that cannot be taken apart, as when it was cut short. */
const FILE_PART = /^content-disposition: form-data;.{0,200}\bfilename=/im;
/** Gzip in base64. */
const ZIPPED = /(?<![\w+/-])H4sI[\w+/-]+/g;
/** Of one rule in one value. More would say nothing new. */
const MAX_REPORTED = 20;

/**
 * Finds what the redactor would have kept out of a document, with the
 * redactor's own finders. Its bodies must have been decompressed.
 */
export async function findLeaks(
  document: Document,
  redactor: Redactor,
  options: Pick<AuditOptions, "allowHeaders" | "redact">,
): Promise<PendingFinding[]> {
  const scan = new Scan(redactor.scratch(), options);
  await scan.document(document);
  return scan.pending;
}

class Scan {
  readonly pending: PendingFinding[] = [];
  readonly #redactor: Redactor;
  readonly #allowed: RegExp[];
  readonly #uploadsAllowed: boolean;
  /** What each piece of a shared body holds, and what the one in hand does. */
  readonly #inPieces = new Map<Piece, PendingFinding[]>();
  #inPiece?: PendingFinding[];
  readonly #reported = new Map<string, Set<string | undefined>>();

  constructor(redactor: Redactor, { allowHeaders = [], redact }: AuditOptions) {
    this.#redactor = redactor;
    this.#allowed = allowHeaders.map(wildcard);
    this.#uploadsAllowed = redact?.uploads === false;
  }

  async document(document: Document): Promise<void> {
    await learnDocument(document, this.#redactor, { "*": true });
    for (const [i, { request, response, extra }] of document.http.entries()) {
      const at = ["interactions", i];
      this.#url(request.uri, [...at, "request", "uri"]);
      await this.#message(request, [...at, "request"], "headers");
      await this.#message(response, [...at, "response"], "headers");
      this.#text(response.failure?.message ?? "", [
        ...at,
        "response",
        "failure",
      ]);
      await this.#data(extra, at);
    }
    for (const [i, call] of document.grpc.entries()) {
      const at = ["grpc_interactions", i];
      await this.#message(call.request, [...at, "request"], "metadata");
      await this.#message(call.response, [...at, "response"], "metadata");
      const status = [...at, "response", "status_message"];
      this.#text(call.response.statusMessage, status);
      await this.#body(call.debug, [...at, "json_debug"]);
      await this.#data(call.extra, at);
    }
    for (const [i, socket] of document.ws.entries()) {
      const { uri, headers, frames, protocol, close, extra } = socket;
      const at = ["ws_interactions", i];
      this.#url(uri, [...at, "uri"]);
      this.#headers(headers, [...at, "headers"], true);
      for (const [n, frame] of frames.entries()) {
        await this.#body(frame.body, [...at, "frames", n, "body"]);
        await this.#data(frame.extra, [...at, "frames", n]);
      }
      this.#deltas(
        frames.filter(({ direction }) => direction === "recv").map(({ body }) =>
          "text" in body ? body.text : ""
        ),
        [...at, "frames"],
      );
      this.#text(protocol ?? "", [...at, "protocol"]);
      this.#text(close?.reason ?? "", [...at, "close"]);
      await this.#data(extra, at);
    }
    await this.#data(document.extra, []);
  }

  async #message(message: Message, at: Keys, headers: string): Promise<void> {
    const sent = at.at(-1) === "request";
    this.#headers(message.headers, [...at, headers], sent);
    if (sent) this.#form(message.body, [...at, "body"]);
    await this.#body(message.body, [...at, "body"]);
    await this.#data(message.extra, at);
  }

  #headers(headers: HeaderLists, at: Keys, sent: boolean): void {
    const stored: string[] = [];
    for (const [name, values] of Object.entries(headers)) {
      if (isSensitiveHeader(name)) {
        this.#sensitive([...at, name]);
        continue;
      }
      if (sent && !this.#allowed.some((allowed) => allowed.test(name))) {
        stored.push(name);
      }
      for (const value of values) this.#url(value, [...at, name]);
    }
    if (stored.length === 0) return;
    this.#report("request-header", at, `stores ${stored.join(", ")}`);
  }

  #sensitive(keys: Keys): void {
    const problem = "carries a credential or identifies an account";
    this.#report("sensitive-header", keys, problem);
  }

  #form(body: Body, keys: Keys): void {
    const form = formOf(body);
    const broken = form === undefined && body.type === "text" &&
      body.text.startsWith("--") && FILE_PART.test(body.text);
    const files = form?.filter(isUpload) ?? [];
    const uploaded = broken || !files.every(({ content }) => isMarker(content));
    if (uploaded && !this.#uploadsAllowed) {
      this.#report("upload", keys, "holds the content of an uploaded file");
    }
    for (const part of form ?? []) {
      if (isUpload(part)) continue;
      const value = toText(part.content);
      if (!this.#redactor.detector.isSecretField(part.name, value)) continue;
      this.#credential(value, keys);
    }
  }

  async #body(body: Body, keys: Keys, nested = false): Promise<void> {
    if (isSearchedByPiece(body)) return await this.#shared(body, keys);
    let zipped: string[] = [];
    await mapBodyTexts(body, (texts, kind) => {
      const text = texts.join("\n");
      this.#hidden(text, keys, kind);
      zipped = text.match(ZIPPED) ?? [];
      if (kind !== "bytes") this.#text(text, keys);
      else this.#spans(text, this.#redactor.detector.findKnown(text), keys);
      if (kind === "stream") this.#deltas(texts, keys);
      return texts;
    });
    for (const run of nested ? [] : zipped) {
      await this.#body(toBody(decodeBytes(run, "base64")), keys, true);
    }
  }

  async #shared(body: SharedBody, keys: Keys): Promise<void> {
    for (const piece of body.pieces) {
      const known = this.#inPieces.get(piece);
      for (const { rule, problem, literal } of known ?? []) {
        this.#report(rule, keys, problem, literal);
      }
      if (known) continue;
      this.#inPieces.set(piece, this.#inPiece = []);
      await this.#body({ type: "json", text: piece.text }, keys);
      this.#inPiece = undefined;
    }
  }

  #deltas(texts: readonly string[], keys: Keys): void {
    findAcrossDeltas(texts, (joined) => {
      this.#text(joined, keys);
      return [];
    });
  }

  /** Keys that the format does not know, which is all of a transcript. */
  async #data(value: Data | undefined, keys: Keys): Promise<void> {
    const name = String(keys.findLast((key) => typeof key === "string"));
    if (typeof value === "string") {
      if (this.#redactor.detector.isSecretField(name, value)) {
        this.#credential(value, keys);
      }
      if (URL.canParse(value)) this.#url(value, keys);
      await this.#body({ type: "text", text: value }, keys);
    } else if (value instanceof Uint8Array) {
      await this.#body(toBody(new Uint8Array(value)), keys);
    } else if (isContainer(value)) {
      for (const [key, item] of value.entries()) {
        if (name === "headers" && isSensitiveHeader(String(key))) {
          this.#sensitive([...keys, key]);
        }
        await this.#data(item, [...keys, key]);
      }
    }
  }

  #url(url: string, keys: Keys): void {
    const { detector } = this.#redactor;
    const spans = [...detector.findInUrl(url), ...detector.find(url)];
    this.#spans(url, spans, keys);
    this.#hidden(url, keys);
    this.#hosts(url, keys);
  }

  #hidden(text: string, keys: Keys, kind?: TextKind): void {
    const { detector } = this.#redactor;
    for (const secret of detector.hiddenIn(text, kind === "bytes")) {
      this.#credential(secret, keys);
    }
  }

  #text(text: string, keys: Keys): void {
    const { detector } = this.#redactor;
    const spans = [...detector.find(text), ...detector.findInFiles(text)];
    this.#spans(text, spans, keys);
    this.#hosts(text, keys);
  }

  #hosts(text: string, keys: Keys): void {
    for (const { start, end } of findPrivateHosts(text)) {
      const problem =
        "names a real Bedrock region or account, or Azure resource";
      this.#report("private-host", keys, problem, text.slice(start, end));
    }
  }

  #spans(text: string, spans: Span[], keys: Keys): void {
    for (const { start, end } of mergeSpans(spans)) {
      this.#credential(text.slice(start, end), keys);
    }
  }

  #credential(literal: string, keys: Keys): void {
    const value = percentDecode(literal);
    if (value === "" || value === this.#redactor.replacement) return;
    if (isStandIn(value)) return;
    this.#report("credential", keys, "holds a credential", literal);
  }

  #report(
    rule: AuditRule,
    keys: Keys,
    problem: string,
    literal?: string,
  ): void {
    this.#inPiece?.push({ rule, keys, problem, literal });
    const place = `${rule} ${keys.join("/")}`;
    const seen = this.#reported.get(place) ?? new Set();
    if (seen.has(literal) || seen.size >= MAX_REPORTED) return;
    this.#reported.set(place, seen.add(literal));
    this.pending.push({ rule, keys, problem, literal });
  }
}
