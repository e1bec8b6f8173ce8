const folder = new URL("../../fakes/stores/", import.meta.url);

/** A module's source, after that of the sibling modules whose code it uses. */
function bundle(file, seen = new Set()) {
  if (seen.has(file)) return "";
  seen.add(file);
  let before = "";
  const own = Deno.readTextFileSync(new URL(file, folder)).replace(
    /^import (type )?[^;]* from "(.*)";/gm,
    (line, typeOnly, path) => {
      if (typeOnly) return "";
      if (!path.startsWith("./")) {
        return line.replace(path, new URL(path, folder).href);
      }
      before += bundle(path.slice(2), seen);
      return "";
    },
  );
  return before + own;
}

/**
 * Loads an in-memory store with a bug written into its source.
 *
 * @param edits Pairs of old and new text; spacing is ignored. Old text on its
 * own is part of a refusal's message, and that refusal is left out.
 */
export async function mutate(file, edits) {
  let source = bundle(file);
  const pairs = edits.length > 1 ? edits : [
    "if (!holds) throw",
    `if (!holds && !problem.includes(${JSON.stringify(edits[0])})) throw`,
  ];
  for (let i = 0; i < pairs.length; i += 2) {
    const pattern = pairs[i].replace(/[^\w ]/g, "\\$&").replaceAll(" ", "\\s+");
    const found = source.match(new RegExp(pattern, "g")) ?? [];
    if (found.length !== 1) {
      throw new Error(`${file} has "${pairs[i]}" ${found.length} times`);
    }
    source = source.replace(found[0], () => pairs[i + 1]);
  }
  return await import(
    `data:application/typescript,${encodeURIComponent(source)}`
  );
}
