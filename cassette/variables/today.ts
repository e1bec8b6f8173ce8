import { lookUp } from "../../internal/base/json.ts";
import { isInProcess } from "../../internal/http/seal/own_server.ts";
import { OWN_FOLDERS, realFolder } from "../../internal/runtime/own_folders.ts";
import { isFolder, LOOPBACK, trimFolder } from "./forms.ts";
import { type CassetteVariables, valuesOf } from "./variable.ts";

const PORTS = new RegExp(`${LOOPBACK}(\\d{1,5})(?!\\d)`, "g");

/** The values that this run has: those given, or else this process's own. */
export class Today {
  readonly #given: CassetteVariables;
  readonly #now: () => number;
  readonly #openedAt: number;
  readonly #spelt = new Map<string, string[]>();
  readonly #ports = new Map<string, boolean>();

  constructor(given: CassetteVariables, now: () => number) {
    this.#given = given;
    this.#now = now;
    this.#openedAt = now();
  }

  /** The variables that may have values. Of two with one value, the first counts. */
  get names(): string[] {
    const given = Object.keys(this.#given);
    const own = ["WORKDIR", "HOME", "TMPDIR", "DATE", "PORT"];
    return [...given.filter((name) => !own.includes(name)), ...own];
  }

  /** Whether a variable's value was given. */
  isGiven(name: string): boolean {
    return lookUp(this.#given, name) !== undefined;
  }

  /** A variable's values at this moment, the likeliest first. */
  of(name: string): string[] {
    const values = this.isGiven(name)
      ? valuesOf(this.#given[name])
      : this.#own(name);
    return [...new Set(values.flatMap((value) => this.#spell(value)))];
  }

  /** Finds out which of the loopback ports in a text are this process's own. */
  findPorts(text: string): void {
    if (this.isGiven("PORT")) return;
    for (const [, port] of text.matchAll(PORTS)) {
      if (this.#ports.has(port) || Number(port) > 0xffff) continue;
      this.#ports.set(port, isInProcess(new URL(`http://127.0.0.1:${port}`)));
    }
  }

  #own(name: string): string[] {
    if (name === "PORT") {
      return [...this.#ports].filter(([, own]) => own).map(([port]) => port);
    }
    if (name !== "DATE") {
      return valuesOf(lookUp(OWN_FOLDERS, name)?.()).filter(isFolder);
    }
    // A program may write the date in UTC, and a test may run past midnight.
    return [this.#now(), this.#openedAt].flatMap((time) =>
      [time - new Date(time).getTimezoneOffset() * 60_000, time]
        .map((shifted) => new Date(shifted).toISOString().slice(0, 10))
    );
  }

  /** A program may name a folder by where its links lead, as macOS's `/tmp` does. */
  #spell(value: string): string[] {
    if (!isFolder(value)) return [value];
    if (!this.#spelt.has(value)) {
      const folder = trimFolder(value);
      this.#spelt.set(value, [folder, realFolder(folder)]);
    }
    return this.#spelt.get(value)!;
  }
}
