import type { WorkerRegistry, WorkerStores } from "./worker.ts";

/** The methods of each store. */
export const METHODS: { [S in keyof WorkerStores]: (keyof WorkerStores[S])[] } =
  {
    checkpoints: ["load", "save", "delete", "requireRecovery", "clearRecovery"],
    leases: ["claim", "current", "renew", "release"],
    fence: ["saveIfOwner", "deleteIfOwner"],
    attempts: ["start", "compareAndSet", "latest", "list"],
  };

/** The name of anything that a worker can call and wait for. */
export type Operation =
  | "poll"
  | `registry.${keyof WorkerRegistry}`
  | {
    [S in keyof WorkerStores]: `${S}.${keyof WorkerStores[S] & string}`;
  }[keyof WorkerStores];

type Methods = Record<string, Record<string, (...args: unknown[]) => unknown>>;

/** The same stores, with every call going through `tap`. */
export function tapStores(
  stores: WorkerStores,
  tap: (name: Operation, work: () => unknown) => Promise<unknown>,
): WorkerStores {
  const real = stores as unknown as Methods;
  return Object.fromEntries(
    Object.entries(METHODS).map(([store, methods]) => [
      store,
      Object.fromEntries(methods.map((method) => [
        method,
        (...args: unknown[]) =>
          tap(
            `${store}.${method}` as Operation,
            () => real[store][method](...args),
          ),
      ])),
    ]),
  ) as unknown as WorkerStores;
}
