/** A string, which may hold what looks like a comment, or else a comment. */
const TOKEN =
  /(["'])(?:\\.|(?!\1)[^\\\n])*\1|\/\*[^]*?(?:\*\/|$)|(?:\/\/|#).*/g;

/** A configuration in JavaScript, JSON or TOML, with its comments blanked. */
export function withoutComments(text: string): string {
  return text.replace(
    TOKEN,
    (token, quote) => quote ? token : token.replace(/./g, " "),
  );
}
