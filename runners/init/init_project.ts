import { dirname, join, posix, relative } from "node:path";
import { quoteForShell } from "../../internal/base/printable.ts";
import { appendLine } from "../../internal/runtime/append_line.ts";
import { ownCommand } from "../../internal/runtime/process.ts";
import {
  fileVersion,
  readText,
  requireText,
} from "../../internal/runtime/read_text.ts";
import { replaceFile } from "../../internal/runtime/replace_file.ts";
import { findRunner } from "./find_runner.ts";
import { placeExample } from "./place_example.ts";
import { readProject } from "./read_project.ts";
import { type RunnerName, RUNNERS } from "./runners.ts";
import { withoutComments } from "./without_comments.ts";
import { writeExample } from "./write_example.ts";

/** What {@linkcode initProject} did. Paths are relative to the project. */
export interface InitReport {
  runner: RunnerName;
  /** The files that it created or, for `.gitattributes`, added a line to. */
  written: string[];
  /** The files that were there already. */
  kept: string[];
  /** What is left for the user to do, in order. */
  next: string[];
}

const ATTRIBUTE = "**/cassettes/**/*.yaml diff=rehearse";

/** Sets a project up for its runner, and overwrites nothing. */
export async function initProject(
  folder: string,
  chosen?: RunnerName,
): Promise<InitReport> {
  if (fileVersion(folder) === undefined) {
    throw new Error(`Cannot set up "${folder}": there is no such folder`);
  }
  const at = (path: string) => join(folder, path);
  const project = readProject(folder);
  const { paths, names, manifest, scripts } = project;
  const runner = chosen ?? findRunner(project);
  const { setUp, config, flag, command } = RUNNERS[runner];
  const report: InitReport = { runner, written: [], kept: [], next: [] };
  const create = async ({ path, text }: { path: string; text: string }) => {
    const isNew = await replaceFile(at(path), [text], undefined);
    (isNew ? report.written : report.kept).push(path);
  };

  const configured = runner in manifest
    ? "package.json"
    : names.find((name) => config?.names.test(name));
  const loadsSetUp = config !== undefined &&
    (!configured || lists(at(configured), config.list, setUp.path));
  await create(setUp);
  if (config && !configured) await create(config);
  if (config && !loadsSetUp) {
    const section = configured === "package.json"
      ? `"${runner}"`
      : config.section;
    const under = section ? ` under ${section}` : "";
    report.next.push(
      `To seal every test, add "./${setUp.path}" to the list "${config.list}"${under} in ${configured}`,
    );
  }
  const loading = flag ? ` ${flag} ./${setUp.path}` : "";
  if (flag && !scripts.some((script) => script.includes(setUp.path))) {
    report.next.push(
      `To seal every test, give your test command the flag${loading}`,
    );
  }

  const { path, commonJs } = placeExample(runner, folder, paths);
  const from = posix.relative(posix.dirname(path), setUp.path);
  const imported = dirname(from) === "." ? `./${from}` : from;
  const style = { commonJs, setUp: loadsSetUp ? undefined : imported };
  await create({ path, text: writeExample(runner, style) });

  const attributes = readText(at(".gitattributes"), "file")?.text ?? "";
  if (attributes.includes("diff=rehearse")) report.kept.push(".gitattributes");
  else {
    const lineBreak = /[^\n]$/.test(attributes) ? "\n" : "";
    appendLine(at(".gitattributes"), lineBreak + ATTRIBUTE);
    report.written.push(".gitattributes");
  }

  const cd = relative(".", folder) && `cd ${quoteForShell(folder)} && `;
  // By its path. Git runs it in the repository's top folder, where the kit may
  // not be installed, and `npx rehearse` would then fetch an unrelated package.
  const textconv = [...ownCommand("--allow-read"), "diff", "--textconv", "--"]
    .map(quoteForShell).join(" ");
  report.next.push(
    `Run the example: ${cd}${command}${loading} ${quoteForShell(path)}`,
    `To see cassettes as conversations in git: git config diff.rehearse.textconv ${
      quoteForShell(textconv)
    }`,
  );
  return report;
}

/** Whether a configuration has a file under a key, alone or in a list. */
function lists(config: string, key: string, file: string): boolean {
  const text = withoutComments(requireText(config, "file").text);
  const values = new RegExp(`\\b${key}["']?\\s*[:=]\\s*(\\[[^\\]]*|.*)`, "g");
  return [...text.matchAll(values)].some(([, value]) => value.includes(file));
}
