/**
 * Joins the package's modules into chunks. A runtime takes longer to find, read
 * and link a small module than to run it, and an entry point has about ninety.
 *
 * Every module lands in exactly one chunk, so classes and state stay single
 * across entry points. Code is neither minified nor shaken, and keeps its
 * comments. Lazy imports stay lazy.
 */
import { relative } from "node:path";
// The WebAssembly build needs no native addon, and so no `--allow-ffi`.
// deno-lint-ignore no-import-prefix
import * as rollup from "npm:@rollup/wasm-node@4.69.3";
import { libraries } from "./libraries.ts";
import { quickLoading } from "./quick_loading.ts";

/** What Rollup is told about one module format. */
export type Plugin = rollup.Plugin;

/**
 * Bundles the JavaScript in one folder into another.
 *
 * @param entries The files that keep their paths and exports.
 * @param format Changes the output from ES modules to something else.
 */
export async function bundle(
  from: string,
  entries: readonly string[],
  to: string,
  format?: Plugin,
): Promise<void> {
  const build = await rollup.rollup({
    input: Object.fromEntries(
      entries.map((file) => [file.replace(/\.js$/, ""), `${from}/${file}`]),
    ),
    plugins: [format, libraries, quickLoading],
    treeshake: false,
    preserveEntrySignatures: "strict",
    onwarn({ code, message }) {
      // Modules may form a cycle. Chunks may not, as that reorders their code.
      if (code !== "CIRCULAR_DEPENDENCY") throw new Error(message);
    },
  });
  let chunks: Map<string, string> | undefined;
  await build.write({
    dir: to,
    chunkFileNames: ({ name, facadeModuleId: id }) => {
      const source = id?.startsWith(from)
        ? relative(from, id).replace(/(\/mod)?\.js$/, "")
        : name;
      return `chunks/${source.replace(/\W/g, "_")}.js`;
    },
    manualChunks: (id, graph) => (chunks ??= assignChunks(from, graph)).get(id),
    onlyExplicitManualChunks: true,
    hoistTransitiveImports: false,
    minifyInternalExports: false,
    generatedCode: "es2015",
  });
  await build.close();
}

/**
 * Left alone, Rollup makes a chunk for each set of importers, which is still
 * dozens. So `./cassette` and `./fakes`, which every test file imports, get one
 * chunk each and one between them, holding just what they import eagerly. What
 * the first `openCassette` loads is one more, and so are `./fuzz`, each codec,
 * and what codecs share. The schema validator is the one library that none of
 * those imports eagerly.
 */
function assignChunks(
  from: string,
  { getModuleInfo: info, getModuleIds }: rollup.ManualChunkMeta,
): Map<string, string> {
  const importsOf = (entry: string): string[] => {
    const reached = new Set([`${from}/${entry}`]);
    for (const id of reached) {
      for (const next of info(id)!.importedIds) reached.add(next);
    }
    return [...reached].filter((id) => !info(id)!.isEntry);
  };
  const chunks = new Map<string, string>();
  for (const id of getModuleIds()) {
    if (!id.startsWith(from)) chunks.set(id, "validator");
  }
  const codecs = [...getModuleIds()].map((id) => relative(from, id))
    .filter((file) => /^protocols\/\w+\/codec\.js$/.test(file));
  const inCodecs = Map.groupBy(
    codecs.flatMap((codec) => importsOf(codec).map((id) => ({ id, codec }))),
    ({ id }) => id,
  );
  for (const [id, uses] of inCodecs) {
    const names = uses.map(({ codec }) => codec.split("/")[1]).sort();
    const own = `protocols_${names.join("_and_")}_codec`;
    chunks.set(id, uses.length > 2 ? "codecs" : own);
  }
  // If others imported from the chunk of `cli/main.js`, Rollup would move its
  // code out of that file, where `import.meta.main` has to be read.
  for (const id of importsOf("cli/main.js")) chunks.set(id, "cli");
  for (const id of importsOf("fuzz/mod.js")) {
    const [folder] = relative(from, id).split("/");
    chunks.set(id, /^(?:fuzz|fakes)$/.test(folder) ? folder : "shared");
  }
  const cassette = new Set(importsOf("cassette/mod.js"));
  const tape = new Set(importsOf("cassette/tape.js"));
  for (const id of tape) chunks.set(id, "tape");
  for (const id of cassette) chunks.set(id, "cassette");
  for (const id of importsOf("fakes/mod.js")) {
    chunks.set(id, cassette.has(id) || tape.has(id) ? "shared" : "fakes");
  }
  // Or a fake's first request would load the replay engine and the YAML parser.
  for (const id of inCodecs.keys()) {
    if (cassette.has(id) || tape.has(id)) chunks.set(id, "shared");
  }
  return chunks;
}
