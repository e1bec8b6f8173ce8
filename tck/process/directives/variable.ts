import type { Entry } from "../format/entry.ts";
import type { Action, Plan } from "../format/plan.ts";
import { sample } from "../format/template.ts";

/** `var=NAME=VALUE`. A value from outside the file comes first. */
export function readVariable(entry: Entry): Action {
  const name = entry.variable();
  const value = entry.value();
  return {
    stage: "variables",
    defines: name,
    run: (run) =>
      run.variables.set(name, run.variables.get(name) ?? run.fill(value)),
  };
}

/** `secret=NAME=VALUE`: a variable whose value must appear nowhere. */
export function readSecret(entry: Entry, plan: Plan): Action {
  const name = entry.variable();
  plan.secrets.add(name);
  const value = entry.value();
  if (sample(value) === "") entry.fail("a secret needs a value: NAME=value");
  return {
    stage: "variables",
    defines: name,
    run(run) {
      const secret = run.variables.get(name) ?? run.fill(value);
      run.variables.set(name, secret);
      run.secrets.declare(name, secret, entry);
    },
  };
}
