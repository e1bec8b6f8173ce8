import { basename, dirname, relative, resolve } from "node:path";
import { listFiles } from "../../../internal/runtime/list_files.ts";
import { fileVersion } from "../../../internal/runtime/read_text.ts";
import { isWithin } from "../../../internal/runtime/relative_path.ts";
import { toPath } from "../../../internal/runtime/to_path.ts";
import type { ManifestEntry } from "../manifest/definition.ts";
import { findManifest, MANIFEST_NAMES } from "../manifest/find_manifest.ts";
import {
  findDuplicates,
  type ManifestFile,
  readManifest,
} from "../manifest/read_manifest.ts";
import type { AuditFinding } from "./finding.ts";
import type { AuditOptions } from "./options.ts";

/** What the manifests, if there are any, say of the audited paths. */
export class Listing {
  readonly #manifests: ManifestFile[];
  readonly #roots: readonly string[];
  /** A manifest that was named answers for every path, and not just its own. */
  readonly #named: boolean;
  readonly #entries: Map<string, ManifestEntry>;

  private constructor(
    manifests: ManifestFile[],
    roots: readonly string[],
    named: boolean,
  ) {
    this.#manifests = manifests;
    this.#roots = roots;
    this.#named = named;
    this.#entries = new Map(
      manifests.flatMap(({ entries }) => entries).map((e) => [e.path, e]),
    );
  }

  static async open(
    roots: readonly string[],
    manifest: AuditOptions["manifest"],
  ): Promise<Listing> {
    const found = manifest === undefined
      ? roots.flatMap((root) => findManifest(folderOf(root)) ?? [])
      : [manifest || []].flat().map(toPath);
    const manifests = await Promise.all([...new Set(found)].map(readManifest));
    return new Listing(manifests, roots, manifest !== undefined);
  }

  isManifest(path: string): boolean {
    return MANIFEST_NAMES.includes(basename(path)) ||
      this.#manifests.some((manifest) => manifest.path === resolve(path));
  }

  /** The entries' files under the audited paths, which a search may pass over. */
  files(): string[] {
    return [...this.#entries.keys()]
      .filter((path) => this.#isAudited(path) && fileVersion(path)).map(shown);
  }

  has(path: string): boolean {
    return this.#entries.has(resolve(path));
  }

  /** The audit's options, with what the file's entry adds to them. */
  optionsFor(path: string, options: AuditOptions): AuditOptions {
    const own = this.#entries.get(resolve(path))?.options ?? {};
    const headers = own.match?.headers ?? [];
    const redact = { ...own.redact, ...options.redact };
    for (const list of ["secrets", "fields", "query", "allow"] as const) {
      const both = [own, options].flatMap((from) => from.redact?.[list] ?? []);
      if (both.length > 0) redact[list] = both as string[];
    }
    return {
      ...options,
      maxAge: options.maxAge ?? own.maxAge,
      redact,
      allowHeaders: [
        ...options.allowHeaders ?? [],
        ...headers === "recorded" ? ["*"] : headers,
      ],
    };
  }

  /** The finding for a cassette that should have an entry and has none. */
  unlisted(path: string): AuditFinding[] {
    const manifest = this.#manifests
      .find(({ directory }) => this.#named || isWithin(directory, path));
    if (manifest === undefined || this.has(path)) return [];
    const message = `"${shown(manifest.path)}" has no entry for it`;
    return [{ path, line: 1, rule: "unlisted", message }];
  }

  /** What is wrong with the entries themselves. */
  findings(): AuditFinding[] {
    return this.#manifests.flatMap(({ path, entries, lines }) => {
      const at = (index: number) => ({
        path: shown(path),
        line: lines[index] ?? 1,
      });
      const duplicates = findDuplicates(entries).map((
        { field, index, first },
      ): AuditFinding => ({
        ...at(index),
        rule: "duplicate",
        message: field === "id"
          ? `two entries have the id "${entries[index].id}"`
          : `"${entries[index].id}" has the path of "${entries[first].id}"`,
      }));
      const missing = entries.flatMap((entry, index): AuditFinding[] => {
        if (!this.#isMissing(entry)) return [];
        const message = `"${entry.id}" has no file at "${shown(entry.path)}"`;
        return [{ ...at(index), rule: "missing", message }];
      });
      return [...duplicates, ...missing];
    });
  }

  #isMissing({ path, pending }: ManifestEntry): boolean {
    return !pending && fileVersion(path) === undefined &&
      (this.#named || this.#isAudited(path));
  }

  #isAudited(path: string): boolean {
    return this.#roots.some((root) => isWithin(root, path));
  }
}

/** A path from the working directory, if it is under that. */
function shown(path: string): string {
  return isWithin(".", path) ? relative(".", path) : path;
}

function folderOf(root: string): string {
  return listFiles(root)[0] === root ? dirname(root) : root;
}
