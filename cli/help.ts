import {
  type Argument,
  type Command,
  type CommandTable,
  flagsOf,
  type Option,
} from "./command.ts";

const COLUMNS = 80;

type Row = [term: string, help: string];

/** The help of the program, or of a group of subcommands. */
export function groupHelp(
  path: string,
  summary: string,
  commands: CommandTable,
): string {
  return paragraphs(
    summary,
    `Usage: ${path} <command> [options]`,
    section(
      "Commands",
      Object.entries(commands).map(([name, { summary }]) => [name, summary]),
    ),
    section("Options", [
      ["--help", "Show this help, or after a command, its own"],
      ["--version", "Show the version"],
    ]),
    "Exit codes: 0 success, 1 a finding, 2 misuse",
  );
}

/** The help of one command. */
export function commandHelp(
  path: string,
  summary: string,
  command: Command,
): string {
  const args = Object.entries(command.arguments).map(argumentRow);
  return paragraphs(
    summary,
    ["Usage:", path, "[options]", ...args.map(([term]) => term)].join(" "),
    command.details.split("\n").map((line) => wrap(line, 0)).join("\n"),
    section("Arguments", args),
    section("Options", [...flagsOf(command)].map(optionRow)),
    ["Examples:", ...command.examples].join("\n  rehearse "),
  );
}

function argumentRow([key, argument]: [string, Argument]): Row {
  const name = argument.multiple ? `${key}...` : key;
  return [argument.optional ? `[${name}]` : `<${name}>`, argument.help];
}

function optionRow([flag, option]: [string, Option]): Row {
  if (option.type === "boolean") {
    return [option.short ? `${option.short}, ${flag}` : flag, option.help];
  }
  let help = option.help;
  if (option.type === "string") {
    if (option.choices) help += `: ${option.choices.join(", ")}`;
    if (option.multiple) help += " (repeatable)";
  }
  return [`${flag} ${option.value}`, help];
}

function section(title: string, rows: Row[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  const lines = rows.map(([term, help]) =>
    `\n  ${term.padEnd(width)}  ${wrap(help, width + 4)}`
  );
  return rows.length === 0 ? "" : `${title}:${lines.join("")}`;
}

/** Breaks text between words, for a column that starts at `indent`. */
function wrap(text: string, indent: number): string {
  const line = new RegExp(`.{1,${COLUMNS - indent}}(?: |$)|\\S+ ?`, "g");
  return (text.match(line) ?? []).map((part) => part.trimEnd())
    .join(`\n${" ".repeat(indent)}`);
}

function paragraphs(...texts: string[]): string {
  return texts.filter((text) => text !== "").join("\n\n");
}
