import {
  describeNovelty,
  outermost,
} from "../../cassette/reading/drift/novelties.ts";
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
import type { Tally } from "../../cassette/reading/drift/tally.ts";
import {
  encodeBody,
  type Sample,
} from "../../cassette/reading/drift/sample.ts";
import { makeUpOf, SCRIPTED_REPLIES } from "./scripted_replies.ts";
import type { SecondOpinion } from "./second_opinion.ts";

/** A response of ours, with a real one like it if the corpus has any. */
export interface Trial {
  source: string;
  ours: ResponseForm;
  counterpart?: ResponseForm;
}

/** Whether anything but the samples vouches for a field or a value. */
export type Vouch = (novelty: Novelty) => boolean;

/** Gives each scripted reply to a real request that got a reply like it. */
export function scriptedTrials(
  samples: readonly Sample[],
  tally: Tally,
): Trial[] {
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

/**
 * Compares our responses with the real ones of one provider: its streams, or
 * its buffered responses to one operation. `evidence` is what they are held to.
 */
export function compareSamples(
  samples: readonly Sample[],
  evidence: readonly Sample[],
  vouch: Vouch,
  opinion: SecondOpinion,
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
    /** Lists what other recordings dispute as unverified, and gives the rest. */
    const undisputed = <T>(
      differences: readonly T[],
      isDisputed: (difference: T) => boolean,
      word: (difference: T) => string,
    ) =>
      differences.filter((one) => {
        if (!isDisputed(one)) return true;
        add(false, "disputed", word(one));
        return false;
      });
    const novelties = undisputed(
      findNovelties(ours.outline, known),
      (one) => opinion.shows(one, ours.outline.fields.get(one.path)!),
      describeNovelty,
    );
    const invented = novelties.filter((one) =>
      // The SDK's types say nothing about another provider's own words.
      counterpart || (standing === "own" && !vouch(one))
    );
    for (const one of outermost(invented)) {
      add(true, `invented ${one.kind}`, describeNovelty(one));
    }
    for (const one of outermost(novelties)) {
      if (invented.includes(one)) continue;
      add(
        false,
        (vouch(one) ? "" : "undeclared ") + one.kind,
        describeNovelty(one),
      );
    }
    const strange = undisputed(
      ours.order ? stepsOf(ours.order).filter((step) => !steps.has(step)) : [],
      (step) => opinion.takes(step),
      String,
    );
    const judged = ordered && counterpart !== undefined;
    for (const step of strange) add(judged, "event order", step);
    if (counterpart === undefined) continue;
    const missing = undisputed(
      findMissing(ours.outline, counterpart.outline, usual),
      (path) => opinion.omits(known.fields.get(path)!),
      (path) => `no ${path}`,
    );
    for (const path of missing) add(true, "missing field", path);
    tally.count(provider, "fields", invented.length + missing.length === 0);
    if (judged) tally.count(provider, "ordered", strange.length === 0);
  }
}
