/** A clock that only workloads move, so that every time is exact. */
export function bench() {
  let ms = 0;
  return {
    now: () => ms,
    /** A workload whose every operation takes so many nanoseconds. */
    taking: (name, ns, result = name) => ({
      name,
      run() {
        ms += (typeof ns === "function" ? ns() : ns) / 1e6;
        return result;
      },
    }),
  };
}

export function tempFolder() {
  const path = Deno.makeTempDirSync();
  return {
    path,
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}
