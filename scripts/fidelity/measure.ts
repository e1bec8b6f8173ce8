import { mergeOutlines } from "../../wire/field_paths.ts";
import { compareSamples } from "./compare.ts";
import { type Recording, Replay } from "./replay.ts";
import { type Report, Tally } from "./report.ts";
import type { Sample } from "./sample.ts";
import { sdkDeclares } from "./sdk_words.ts";

/** Measures the codecs whose protocol is `wanted` against real recordings. */
export async function measureFidelity(
  recordings: AsyncIterable<Recording> | Iterable<Recording>,
  wanted: (protocol: string) => boolean = () => true,
): Promise<Report> {
  const tally = new Tally();
  const samples: Sample[] = [];
  for await (const recording of recordings) {
    if (recording.unread) {
      tally.report.unread[recording.path] = recording.unread;
    }
    const replay = new Replay(tally);
    await replay.play(recording, wanted);
    samples.push(...replay.samples);
  }
  for (const [protocol, all] of Map.groupBy(samples, (one) => one.protocol)) {
    const declared = sdkDeclares(protocol);
    const { fields } = mergeOutlines(all.map(({ real }) => real.outline));
    const recorded = new Set(
      [...fields.values()].flatMap(({ name, values }) => [name, ...values]),
    );
    const groups = Map.groupBy(
      all,
      ({ dialect, operation, real }) =>
        [dialect, operation, !real.order].join(),
    );
    for (const group of groups.values()) {
      compareSamples(
        group,
        (one) =>
          declared(one) || (one.kind !== "type" && recorded.has(one.word)),
        tally,
      );
    }
  }
  return tally.report;
}
