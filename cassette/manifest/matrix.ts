import type { EntryDefinition, Matrix } from "./definition.ts";

/** The entries of a matrix. */
export function expand(matrix: Matrix, _own: object): EntryDefinition[] {
  const { providers, scenarios, ...settings } = matrix;
  return Object.entries(providers).flatMap(([provider, models]) =>
    models.flatMap((model) =>
      (scenarios ?? []).map((scenario) => (
        { provider, model, scenario, ...settings }
      ))
    )
  );
}
