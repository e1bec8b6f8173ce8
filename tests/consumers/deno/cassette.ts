import {
  type Cassette,
  cassettePath,
  openCassette,
} from "@rehearse/kit/cassette";

/** Opens the cassette named after a test or step. Hold it with `await using`. */
export function cassetteFor(t: Deno.TestContext): Promise<Cassette> {
  let name = t.name;
  for (let up = t.parent; up; up = up.parent) name = `${up.name} ${name}`;
  return openCassette(cassettePath(t.origin, name));
}
