/** Text with holes. It is split before any value is known, so none is syntax. */
export type Template = readonly (string | { variable: string })[];

/** `$$`, `$NAME`, `${NAME}`, or a `${` that is never closed. */
export const REFERENCE = /\$(?:(\$)|([A-Za-z_]\w*)|\{([^}\n]{0,200})(\}?))/g;

/** Joins a template, passing each value through `escape`. */
export function fill(
  template: Template,
  valueOf: (variable: string) => string,
  escape: (value: string) => string = String,
): string {
  return template.map((part) =>
    typeof part === "string" ? part : escape(valueOf(part.variable))
  ).join("");
}

/** A template with a likely value in each hole, to be checked before a run. */
export function sample(template: Template): string {
  return fill(template, (name) => /^PORT\d+$|\.port$/.test(name) ? "1" : "x");
}

/** The names that a template leaves as `$NAME`, for a shell to replace. */
export function namesLeftIn(template: Template): string[] {
  const text = fill(template, () => " ");
  return Array.from(text.matchAll(/\$\{?([A-Za-z_]\w*)/g), ([, name]) => name);
}

/** Whether a template has no holes. */
export function isFixed(template: Template): boolean {
  return template.every((part) => typeof part === "string");
}

/** Text that reads back as itself where variables are replaced. */
export function escapeDollars(text: string): string {
  return text.replace(/\$(?=[\w${])/g, "$$$$");
}
