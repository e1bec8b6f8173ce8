import {
  findMissing,
  findNovelties,
  mergeOutlines,
  type Novelty,
  usualFields,
} from "../../wire/field_paths.ts";
import { Memory } from "../../wire/memory.ts";
import {
  formOf,
  type ResponseForm,
  stepsOf,
} from "../../wire/response_form.ts";
import type { Tally } from "./report.ts";
import { encodeBody, type Sample } from "./sample.ts";
import { makeUpOf, SCRIPTED_REPLIES } from "./scripted_replies.ts";

/** A response of ours, with a real one like it if the corpus has any. */
interface Trial {
  source: string;
  ours: ResponseForm;
  counterpart?: ResponseForm;
}

/** Whether anything but the samples vouches for a field or a value. */
export type Vouch = (novelty: Novelty) => boolean;

/** Gives each scripted reply to a real request that got a reply like it. */
function scriptedTrials(samples: readonly Sample[], tally: Tally): Trial[] {
  const answered = samples.filter(({ generated }) => generated);
  if (answered.length === 0) return [];
  return Object.entries(SCRIPTED_REPLIES).flatMap(([name, reply]) => {
    const makeUp = makeUpOf(reply);
    const alike = answered.find((one) =>
      makeUpOf(one.generated!.reply) === makeUp
    );
    const sample = alike ?? answered[0];
    const { exchange } = sample.generated!;
    const call = { ...exchange.call, memory: new Memory() };
    const source = `scripted ${name}, for ${sample.source}`;
    // Some models think without showing it, which only their usage tells.
    const reasoningTokens = reply.usage.reasoningTokens ??
      (alike?.generated?.reply.usage?.reasoningTokens ? 6 : undefined);
    const usage = { ...reply.usage, reasoningTokens };
    try {
      const body = encodeBody({ ...exchange, call }, { ...reply, usage });
      const ours = formOf(exchange.codec, body);
      return { source, ours, counterpart: alike?.real };
    } catch (error) {
      tally.add("findings", sample, "threw", String(error), source);
      return [];
    }
  });
}

/** Leaves out what lies inside a field, or a type, that is itself new. */
function outermost(novelties: readonly Novelty[]): Novelty[] {
  const prefixes = novelties.flatMap(({ kind, path, word }) => {
    if (kind === "field") return [`${path}.`, `${path}[`, `${path}<`];
    return path.endsWith(".type") ? `${path.slice(0, -5)}<${word}>` : [];
  });
  return novelties.filter(({ path }) =>
    !prefixes.some((prefix) => path.startsWith(prefix))
  );
}

function describe({ kind, path, word }: Novelty): string {
  if (kind === "field") return path;
  return kind === "type" ? `${path} as ${word}` : `${path} = "${word}"`;
}

/**
 * Compares our responses with the real ones of one provider: its streams, or
 * its buffered responses to one operation. `evidence` is what they are held to.
 */
export function compareSamples(
  samples: readonly Sample[],
  evidence: readonly Sample[],
  vouch: Vouch,
  tally: Tally,
): void {
  const [provider] = samples;
  const trials: Trial[] = [
    ...samples.flatMap(({ source, ours, real }) =>
      ours ? { source, ours, counterpart: real } : []
    ),
    ...scriptedTrials(samples, tally),
  ];
  const outlines = evidence.map(({ real }) => real.outline);
  const known = mergeOutlines(outlines);
  const usual = usualFields(outlines);
  // Real streams are read with and without the events that we never send, such
  // as pings (`usual` decides if those are wanted), and their empty chunks.
  const sent = new Set(trials.flatMap(({ ours }) => ours.order ?? []));
  const steps = new Set(evidence.flatMap(({ real: { order = [] } }) => [
    ...stepsOf(order),
    ...stepsOf(order.filter((kind) => sent.has(kind))),
    ...stepsOf(order.filter((kind) => kind !== "chunk")),
  ]));
  const ordered = evidence.some(({ real: { order = [] } }) => order.length > 1);
  const { operation, standing } = provider;
  const scope = operation === "generate" || provider.real.order
    ? ""
    : `${operation} `;

  for (const { source, ours, counterpart } of trials) {
    const add = (found: boolean, kind: string, detail: string) => {
      const section = found ? "findings" : "unverified";
      tally.add(section, provider, kind, scope + detail, source);
    };
    const novelties = findNovelties(ours.outline, known);
    const invented = novelties.filter((one) =>
      // The SDK's types say nothing about another provider's own words.
      counterpart || (standing === "own" && !vouch(one))
    );
    for (const one of outermost(invented)) {
      add(true, `invented ${one.kind}`, describe(one));
    }
    for (const one of outermost(novelties)) {
      if (invented.includes(one)) continue;
      add(false, (vouch(one) ? "" : "undeclared ") + one.kind, describe(one));
    }
    const strange = ours.order === undefined
      ? []
      : stepsOf(ours.order).filter((step) => !steps.has(step));
    const judged = ordered && counterpart !== undefined;
    for (const step of strange) add(judged, "event order", step);
    if (counterpart === undefined) continue;
    const missing = findMissing(ours.outline, counterpart.outline, usual);
    for (const path of missing) add(true, "missing field", path);
    tally.count(provider, "fields", invented.length + missing.length === 0);
    if (judged) tally.count(provider, "ordered", strange.length === 0);
  }
}
