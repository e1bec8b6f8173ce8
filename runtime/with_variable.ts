import process from "node:process";

/**
 * Runs `work` with another value for an environment variable. The process's own
 * environment is left alone, since test files in other threads share it.
 */
export async function withVariableReplaced<T>(
  name: string,
  value: string,
  work: () => T | PromiseLike<T>,
): Promise<T> {
  const { env } = process;
  process.env = new Proxy(env, {
    get: (_, key) => key === name ? value : Reflect.get(env, key),
    set: (_, key, item) => Reflect.set(env, key, item),
  });
  try {
    return await work();
  } finally {
    process.env = env;
  }
}
