// Lets Node load `tests/support/clients/`, whose `.ts` files hold no types.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

// Node 20 lacks it. Google's client uses it, and published code may not.
Array.fromAsync ??= async (iterable) => {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
};

export function load(url, context, next) {
  return next(url, url.endsWith(".ts") ? { format: "module" } : context);
}
