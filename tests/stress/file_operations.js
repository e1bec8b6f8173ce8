import fs from "node:fs";

/**
 * Runs `work`, and calls `before(number, name)` ahead of each operation that it
 * makes through `node:fs`. Resolves to the operations' names.
 */
export async function watchFileOperations(work, before = () => {}) {
  const names = [];
  const originals = Object.keys(fs).filter((name) => name.endsWith("Sync"))
    .map((name) => [name, fs[name]]);
  let nested = false;
  for (const [name, original] of originals) {
    fs[name] = (...args) => {
      if (nested) return original(...args);
      nested = true;
      try {
        try {
          before(names.push(name) - 1, name);
        } catch (error) {
          // A `close` that fails has released its descriptor all the same.
          if (name === "closeSync") original(...args);
          throw error;
        }
        return original(...args);
      } finally {
        nested = false;
      }
    };
  }
  try {
    await work();
  } finally {
    Object.assign(fs, Object.fromEntries(originals));
  }
  return names;
}
