import { execFile } from "node:child_process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { flagsOf } from "../../cli/command.ts";
import { root } from "../../scripts/project.ts";
import { visit } from "../support/syntax.ts";

const DECLARATIONS = [
  "FunctionDeclaration",
  "TSDeclareFunction",
  "ClassDeclaration",
  "TSInterfaceDeclaration",
  "TSTypeAliasDeclaration",
  "VariableDeclarator",
];
const CUT = "\0";

/** The parts of a declaration that a caller cannot depend on. */
function implementation(node) {
  switch (node.type) {
    case "FunctionDeclaration":
    case "FunctionExpression":
      return [node.body.range];
    case "ClassDeclaration":
      return node.body.body.flatMap((member) => {
        if (member.key.type === "PrivateIdentifier") return [member.range];
        const isMethod = member.type === "MethodDefinition";
        return isMethod ? implementation(member.value) : [];
      });
    case "VariableDeclarator":
      return node.id.typeAnnotation ? [[node.id.range[1], node.range[1]]] : [];
    default:
      return [];
  }
}

/** A file's declarations as written, less comments and bodies, by line. */
function signaturesIn(file) {
  const code = Deno.readTextFileSync(file);
  const signatures = new Map();
  const add = (node) => {
    let text = code;
    for (const [start, end] of implementation(node)) {
      text = text.slice(0, start) + CUT.repeat(end - start) + text.slice(end);
    }
    const line = code.slice(0, node.range[0]).split("\n").length - 1;
    const lines = text.slice(...node.range)
      .replaceAll(CUT, "")
      .replace(/\/\*\*[^]*?\*\/|^\s*\/\/.*/gm, "")
      .replace(/^async /, "")
      .split("\n").map((line) => line.trimEnd()).filter(Boolean);
    if (!signatures.has(line)) signatures.set(line, lines.join("\n"));
  };
  visit(code, { [DECLARATIONS.join(", ")]: add });
  return signatures;
}

/**
 * What each entry point exports. A declaration is written out under the first
 * entry point that has it, and named under the others.
 */
export async function describeExports(entryPoints) {
  const urls = entryPoints.map(({ file }) => pathToFileURL(root + file).href);
  const { stdout } = await promisify(execFile)(
    Deno.execPath(),
    ["doc", "--json", ...urls],
    { cwd: root, maxBuffer: Infinity },
  );
  const { nodes } = JSON.parse(stdout);
  const files = new Map();
  const homes = new Map();

  function describe(entryPoint, name, { kind, def, location }) {
    const { filename, line } = kind === "reference" ? def.target : location;
    const place = `${filename}:${line}:${name}`;
    if (homes.has(place)) return `${name}: as in ${homes.get(place)}`;
    homes.set(place, entryPoint);
    if (!files.has(filename)) {
      files.set(filename, signaturesIn(fileURLToPath(filename)));
    }
    const signature = files.get(filename).get(line);
    if (!signature) throw new Error(`Cannot find the declaration at ${place}`);
    const [declared] = signature.replace(
      /^(function|class|interface|type) /,
      "",
    )
      .match(/\w+/);
    return declared === name ? signature : `${name}: ${signature}`;
  }

  return entryPoints.map(({ specifier: entryPoint }, index) => {
    const exports = nodes[urls[index]].symbols
      .toSorted((a, b) => a.name < b.name ? -1 : 1)
      .flatMap(({ name, declarations }) =>
        declarations
          .filter(({ declarationKind }) => declarationKind === "export")
          .map((declaration) => describe(entryPoint, name, declaration))
      );
    return `# ${entryPoint}\n\n${exports.join("\n")}\n`;
  }).join("\n");
}

function describeFlag([flag, { short, type, choices, min, max, multiple }]) {
  const value = choices?.join("|") ??
    (min === undefined ? type : `${type} ${min}..${max ?? ""}`);
  const names = short ? `${flag}, ${short}` : flag;
  return `  ${names}: ${value}${multiple ? ", repeatable" : ""}\n`;
}

/** Every command of a table, with its arguments and what its flags accept. */
export async function describeCommands(table, parent = "rehearse") {
  let text = "";
  for (const [word, entry] of Object.entries(table)) {
    const name = `${parent} ${word}`;
    if (entry.commands) {
      text += await describeCommands(entry.commands, name);
      continue;
    }
    const { command } = await entry.load();
    const positions = Object.entries(command.arguments).map(
      ([key, { optional, multiple }]) => {
        const shown = multiple ? `${key}...` : key;
        return optional ? ` [${shown}]` : ` <${shown}>`;
      },
    );
    text += `${name}${positions.join("")}\n`;
    text += [...flagsOf(command)].map(describeFlag).sort().join("");
  }
  return text;
}
