import { isAscii } from "node:buffer";
import fs from "node:fs";
import { type Bytes, byteText } from "../base/bytes.ts";
import { printable } from "../base/printable.ts";

/** The largest file that is read or written. */
export const MAX_FILE_BYTES = 256 * 2 ** 20;

const BYTE_ORDER_MARKS: Readonly<Record<number, string>> = {
  0xfffe: "UTF-16LE",
  0xfeff: "UTF-16BE",
};

/** A file's text, and a mark that changes whenever the file is replaced. */
export interface TextFile {
  text: string;
  version: string;
  /** How it was compressed, if it was. */
  packing?: string;
}

/** Inflates a file's bytes and names their compression, if they have one. */
export type Unpack = (
  bytes: Uint8Array,
) => { bytes: Uint8Array; packing?: string };

/** An error such as `Cannot read cassette "a.yaml", line 3: …`. */
export function cannotRead(
  noun: string,
  path: string,
  reason: string,
  line?: number,
): string {
  const place = line === undefined ? "" : `, line ${line}`;
  return printable(`Cannot read ${noun} "${path}"${place}: ${reason}`);
}

/** The mark of the file at a path, or `undefined` if there is none. */
export function fileVersion(path: string): string | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  return stats && versionOf(stats);
}

function versionOf({ ino, size, mtimeMs }: fs.Stats): string {
  return `${ino}/${size}/${mtimeMs}`;
}

/**
 * Reads a text file, in UTF-8 or, with a byte order mark, UTF-16. Gives
 * `undefined` if there is none.
 *
 * It blocks: for a file of ordinary size that is several times quicker than
 * three trips to the thread pool, and no fake timer can hold it up.
 *
 * @param noun What the file is, for errors.
 */
export function readText(
  path: string,
  noun: string,
  unpack: Unpack = (bytes) => ({ bytes }),
): TextFile | undefined {
  try {
    const stats = statRegular(path);
    if (stats === undefined) return undefined;
    const { bytes, packing } = unpack(fs.readFileSync(path));
    return { text: decode(bytes), version: versionOf(stats), packing };
  } catch (cause) {
    const { message } = cause as Error;
    throw new Error(cannotRead(noun, path, message), { cause });
  }
}

/** Reads a file of any content, or gives `undefined` if there is none. */
export function readFileBytes(path: string): Bytes | undefined {
  return statRegular(path) && new Uint8Array(fs.readFileSync(path));
}

function statRegular(path: string): fs.Stats | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  if (!stats.isFile()) {
    throw new Error("it is a folder or a device: name one regular file");
  }
  if (stats.size > MAX_FILE_BYTES) {
    throw new Error(`it has ${stats.size} bytes, and the limit is 256 MiB`);
  }
  return stats;
}

/** Reads a text file that has to exist. */
export function requireText(
  path: string,
  noun: string,
  unpack?: Unpack,
): TextFile {
  const file = readText(path, noun, unpack);
  if (file !== undefined) return file;
  throw new Error(cannotRead(noun, path, "there is no such file"));
}

function decode(bytes: Uint8Array): string {
  const encoding = BYTE_ORDER_MARKS[bytes[0] << 8 | bytes[1]] ?? "UTF-8";
  // Deno's `TextDecoder` takes three times as long, and a copy more.
  if (bytes.length > 2 ** 20 && isAscii(bytes)) return byteText(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const [sound] = new TextDecoder(encoding).decode(bytes).split("\ufffd", 1);
    const line = sound.split("\n").length;
    throw new Error(`line ${line} is not ${encoding}; save the file as UTF-8`);
  }
}

/** When a file was last written, in milliseconds since the epoch. */
export function modifiedAt(path: string): number {
  return fs.statSync(path).mtimeMs;
}
