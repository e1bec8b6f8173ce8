/** A value that a module exports. */
export interface Export {
  name: string;
  line: number;
}

/** Comments, strings, and regular expressions where one cannot be a division. */
const NOT_CODE =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|(["'])(?:\\.|(?!\1)[^\\\n])*\1|`(?:\\[^]|[^\\`])*`|(?<=[(,=:] ?)\/(?:\\.|[^\\/\n])+\//g;
const DECLARATION =
  /\bexport\s+(?:default\s+)?(?:async\s+)?(?:class|function|const|let|var)[\s*]+([\w$]+)|\bexport\s+default\s+([\w$]+)|\bexports\.([\w$]+)\s*=/g;
const LIST = /\b(?:export|module\.exports\s*=)\s*\{([^{}]*)\}(?!\s*from\b)/g;
const IMPORT = /\bimport\b[\w$\s,*{}]*?\bfrom\b/g;

/** The source with all but its code blanked, and every line where it was. */
function codeOf(source: string): string {
  return source.replace(NOT_CODE, (text) => text.replace(/[^\n]/g, " "));
}

/** The values that a module defines and exports. Types are left out. */
export function findExports(source: string): Export[] {
  const code = codeOf(source);
  const at = (index: number) => code.slice(0, index).split("\n").length;
  const declared = [...code.matchAll(DECLARATION)].map((match) => ({
    name: match[1] ?? match[2] ?? match[3],
    line: at(match.index),
  }));
  const listed = [...code.matchAll(LIST)].flatMap(({ 1: list, index }) =>
    list.split(",").filter((item) => !/^\s*(type\s|$)/.test(item)).map((
      item,
    ) => ({
      name: item.split(":")[0].trim().split(/\s+as\s+(?!default)/).at(-1)!
        .split(/\s/)[0],
      line: at(index),
    }))
  );
  return [...declared, ...listed];
}

/** The names that a test uses beyond importing them, if it runs a contract. */
export function findUses(source: string): string[] {
  const code = codeOf(source).replace(IMPORT, "");
  const runs = /Contract\s*(?:<[^()]*>)?\(/.test(code);
  return runs ? code.match(/[\w$]+/g)! : [];
}
