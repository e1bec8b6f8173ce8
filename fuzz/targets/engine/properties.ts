import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { Bytes } from "../../../internal/base/bytes.ts";
import { cutInto } from "../../arbitraries/chunking.ts";
import type { Property, Save, Target } from "./target.ts";

/** What the engine throws. Our own errors have these types only at the top. */
const BUILT_IN: readonly unknown[] = [
  TypeError,
  RangeError,
  ReferenceError,
  SyntaxError,
  URIError,
];
/** The engine's words, which a `catch` may have copied into a tidy message. */
const ENGINE_WORDS =
  /Cannot (?:read propert|set propert|convert|destructure|use 'in')|is not (?:a function|iterable)|Maximum call stack|Invalid (?:array|string|typed array) length|Invalid time value|URI malformed|Do not know how to serialize/;

/** Throws if a message, such as a 400's, reports a crash in our own code. */
export function assertNoCrashIn(message: string): void {
  if (ENGINE_WORDS.test(message)) throw new Error(`It crashed: ${message}`);
}

/**
 * Runs a target on one input, and tells whether the input was accepted.
 *
 * @throws If the parser crashed, or a property does not hold.
 */
export async function checkInput(
  { parse, refusal, properties = [] }: Target,
  input: unknown,
  save: Save,
): Promise<boolean> {
  let value: unknown;
  try {
    value = await parse(input, save);
  } catch (error) {
    if (!(error instanceof Error && refusal?.test(error.message))) throw error;
    for (let { cause } = error; cause instanceof Error; { cause } = cause) {
      if (BUILT_IN.includes(cause.constructor)) throw cause;
    }
    assertNoCrashIn(error.message);
  }
  if (value === undefined) return false;
  for (const property of properties) await property(value, input);
  return true;
}

/** Lets a fake answer. A timer would take longer than the whole run. */
export async function settle(): Promise<void> {
  for (let i = 0; i < 30; i++) await undefined;
}

/** A session's first frames. Patience is for one input, so it may not hold thousands. */
export function framesOf(session: string): string[] {
  return session.split("\n", 100);
}

/** As `deepEqual`, which is slow to say yes. */
export function assertSame(actual: unknown, expected: unknown): void {
  if (!isDeepStrictEqual(actual, expected)) assert.deepEqual(actual, expected);
}

/**
 * What was read is the same once written and read again.
 *
 * @param view The part of a value that is promised, by default all of it.
 */
export function roundTrips<Value>(
  writeAndRead: (value: Value) => Value | undefined | Promise<Value>,
  view: (value: Value) => unknown = (value) => value,
): Property<unknown, Value> {
  return async (value) => {
    const again = await writeAndRead(value);
    assertSame(again === undefined ? again : view(again), view(value));
  };
}

/** A reader gives the same for a body in chunks as for the whole of it. */
export function ignoresChunking(
  read: (chunks: Bytes[]) => unknown,
): Property<[body: Bytes, sizes: number[]], unknown> {
  return async (_, [body, sizes]) =>
    assertSame(await read(cutInto(body, sizes)), await read([body]));
}

/** No form in which a secret was planted is in any text that would be stored. */
export function keepsNoSecret(
  stored: readonly string[],
  { forms }: { forms: readonly string[] },
): void {
  for (const form of forms) {
    const text = stored.find((text) => text.includes(form));
    if (text !== undefined) throw new Error(`${form} survives in ${text}`);
  }
}
