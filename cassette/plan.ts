import { resolve } from "node:path";
import { systemClock } from "../internal/runtime/clock.ts";
import { testFileCommand } from "../internal/runtime/environment.ts";
import { CassetteError } from "./cassette_error.ts";
import { expiredAt } from "./expiry.ts";
import {
  type CassetteFile,
  howToConvert,
  loadCassette,
  refuseForeign,
} from "./format/cassette_file.ts";
import { requireCassetteText } from "./format/cassette_text.ts";
import { OWN_FORMAT, sniffFormat, UnknownFormatError } from "./is_cassette.ts";
import { NewerVersionError } from "../internal/base/format_version.ts";
import {
  type CassetteOptions,
  type RecordMode,
  resolveMode,
} from "./options.ts";

/** What a cassette is going to do, given its options and what is on disk. */
export interface CassettePlan {
  /** `once` and expiry have been resolved into one of the others. */
  mode: Exclude<RecordMode, "once">;
  file: CassetteFile | undefined;
  /** Absolute, since the test may change the working directory. */
  savePath: string;
  /** Completes a sentence such as "Record it" with the way to do so. */
  remedy(advice: string): string;
}

/** Reads the file and settles the mode. */
export async function planCassette(
  path: string,
  options: CassetteOptions,
): Promise<CassettePlan> {
  const { maxAge, onExpiry = "warn", clock = systemClock, recordCommand } =
    options;
  const asked = resolveMode(options.mode);
  const file = await (asked === "rewrite" ? loadOrReplace : loadCassette)(path);
  const remedy = (advice: string) => {
    const first = [
      file?.foreign && howToConvert(path),
      options.mode === "none" && !recordCommand && 'remove mode: "none"',
    ].filter(Boolean).join(", ");
    // With `all`, a whole run would pay again for every other test's recording.
    const command = recordCommand ??
      `REHEARSE_RECORD=${file ? "all" : "once"} ${testFileCommand()}`;
    return `${advice}: ${first && `${first}, then run `}${command}`;
  };
  let mode = asked === "once" ? (file ? "none" : "all") : asked;
  const replays = mode === "none" || mode === "new_episodes";
  const recordedAt = replays && file && maxAge &&
    expiredAt(file.document, maxAge, clock.now());
  if (recordedAt) {
    const message = `Cassette "${path}" has expired: it was recorded at ` +
      `${recordedAt}, more than ${maxAge} ago\n${remedy("Record it again")}`;
    const error = new CassetteError("expired", path, message);
    if (onExpiry === "warn") console.warn(error.message);
    else if (onExpiry === "rerecord" && asked !== "none") mode = "all";
    else throw error;
  }
  if (mode !== "none") {
    refuseForeign(path, file?.foreign);
    const [ending] = /\.(?:toml|json|har|gz|zz)$/i.exec(path) ?? [];
    if (ending) {
      throw new TypeError(
        `Cannot record to "${path}": ${ending} files are only read\nUse a .yaml path`,
      );
    }
  }
  // What is about to be replaced need not stay in memory.
  if (file && (mode === "all" || mode === "rewrite")) file.document.http = [];
  return {
    mode,
    file,
    savePath: mode === "none" ? path : resolve(path),
    remedy,
  };
}

/** A file that no longer parses, as after a bad merge, counts as empty. */
async function loadOrReplace(path: string): Promise<CassetteFile | undefined> {
  try {
    return await loadCassette(path);
  } catch (error) {
    const broken = error instanceof SyntaxError &&
      !(error instanceof UnknownFormatError) &&
      !(error.cause instanceof NewerVersionError);
    if (!broken) throw error;
    const { text, version, packing } = requireCassetteText(path);
    const format = sniffFormat(text) ?? OWN_FORMAT;
    const foreign = format === OWN_FORMAT ? packing : format;
    return { document: { http: [], grpc: [], ws: [] }, version, foreign };
  }
}
