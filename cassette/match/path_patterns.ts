const STEP = /(?:^|\.)([^.[\]]+)|\[(\d+|\*|)\]|\[("(?:[^"\\]|\\.)*")\]/gy;

/** How far a walk into a value has matched some JSON path patterns. */
export class PathPatterns {
  /** For each pattern that may still match, the steps that remain. */
  readonly #remaining: readonly (readonly string[])[];

  private constructor(remaining: readonly (readonly string[])[]) {
    // `**` may stand for no step at all.
    this.#remaining = remaining.flatMap((steps) =>
      steps[0] === "**" ? [steps, steps.slice(1)] : [steps]
    );
  }

  /** @throws {SyntaxError} If a pattern is not a path. */
  static parse(patterns: readonly string[], option: string): PathPatterns {
    return new PathPatterns(patterns.map((pattern) => {
      const path = pattern.replace(/^\$(?:\.|(?=\[))/, "");
      const steps = [...path.matchAll(STEP)];
      if (path === "" || steps.map(([text]) => text).join("") !== path) {
        throw new SyntaxError(
          `Cannot use "${pattern}" in ${option}: it is not a JSON path\n` +
            'Write it like "metadata.sent_at" or "messages[*].id"',
        );
      }
      return steps.map(([, key, index, quoted]) =>
        key ?? (quoted ? JSON.parse(quoted) : index || "*")
      );
    }));
  }

  /** Whether a pattern names the value that the walk has reached. */
  get matched(): boolean {
    return this.#remaining.some((steps) => steps.length === 0);
  }

  /** The patterns one step further in. */
  enter(key: string | number): PathPatterns {
    if (this.#remaining.length === 0) return this;
    return new PathPatterns(this.#remaining.flatMap((steps) => {
      if (steps[0] === "**") return [steps];
      return steps[0] === "*" || steps[0] === String(key)
        ? [steps.slice(1)]
        : [];
    }));
  }
}
