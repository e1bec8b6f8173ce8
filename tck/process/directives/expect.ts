import { quietly } from "../../../internal/base/quietly.ts";
import type { CheckVerdict } from "../checks/check.ts";
import { SOURCES, SUBJECTS } from "../checks/subjects.ts";
import { readPattern } from "../checks/text.ts";
import type { Entry } from "../format/entry.ts";
import type { Action, Directive, Plan } from "../format/plan.ts";
import type { Run } from "../run/run.ts";

/** `expect=SUBJECT:…`, and `reject=`, which wants the opposite. */
export function readExpectation(wanted: boolean): Directive {
  return (entry, plan) => {
    const [, read] = entry.choose("subject", SUBJECTS);
    const { about, label, judge, isLive, lasts, prepare, patient } = read(
      entry,
      plan,
      wanted,
    );
    plan.assertions++;
    const enforce = (run: Run, verdict: CheckVerdict): void => {
      const { holds, doubt } = verdict;
      if (holds === wanted && !doubt) return;
      if (wanted && run.updates && verdict.update) {
        run.updates.push({ entry, ...verdict.update() });
      } else {
        const note = doubt ? `\n${doubt}` : "";
        throw new Error(`${label} ${verdict.explain()}${note}`);
      }
    };
    return {
      stage: "steps",
      about,
      async run(run) {
        await prepare?.(run);
        let verdict: CheckVerdict | undefined;
        if (wanted) {
          await run.settle(() => {
            const live = isLive?.(run);
            // What cannot be read yet, such as half of a file, may be soon.
            verdict = quietly(() => judge(run));
            return verdict?.holds || verdict?.final || !live;
          }, patient);
        } else if (lasts) {
          run.finally(entry, () => enforce(run, judge(run)), about);
        }
        enforce(run, verdict ?? judge(run));
      },
    };
  };
}

/** `capture=VARIABLE:SOURCE[:matches=PATTERN]`. */
export function readCapture(entry: Entry, plan: Plan): Action {
  const variable = entry.variable();
  const source = entry.choose("subject", SOURCES)[1](entry, plan);
  const narrowed = entry.modifiers({ matches: "flag" }).matches;
  const pattern = narrowed && readPattern(entry);
  const find = (run: Run): string | undefined => {
    const text = source.read(run);
    if (!pattern) return text.replace(/\r?\n$/, "");
    const found = pattern(run).exec(text);
    return found?.[1] ?? found?.[0];
  };
  return {
    stage: "steps",
    about: source.about,
    defines: variable,
    async run(run) {
      await run.settle(() =>
        !source.isLive?.(run) || Boolean(quietly(() => find(run)))
      );
      // An empty value would make every later `contains` hold.
      const value = find(run) ||
        entry.fail(`${source.label} has nothing to capture`);
      run.variables.set(variable, value);
      run.volatile.add(variable);
    },
  };
}
