/**
 * The events of jest-circus, which is Jest's runner. Its hooks would not do, as
 * they are told neither which test they are for nor whether it passed.
 */

/** A function that Jest calls: a test's body or a hook. */
export interface JestCallback {
  fn: (...args: unknown[]) => unknown;
}

/** A suite or a test. */
export interface JestBlock {
  name: string;
  parent?: JestBlock;
}

/** A test, which is the same object at each attempt. */
export interface JestTest extends JestBlock, JestCallback {
  errors: unknown[];
  concurrent: boolean;
  failing: boolean;
}

/** Is awaited at each event. An event has the fields that its name implies. */
export type JestHandler = (
  event: { name: string; test: JestTest; hook: JestCallback },
  state: {
    unhandledErrors: unknown[];
    unhandledRejectionErrorByPromise: Map<unknown, unknown>;
  },
) => void | Promise<void>;

/** Where Jest 30 keeps the list that its `addEventHandler` adds to. */
const HANDLERS = Symbol.for("EVENT_HANDLERS");

/** Whether Jest has loaded its runner, which it does after `setupFiles`. */
export function hasJestEvents(): boolean {
  return Array.isArray(Reflect.get(globalThis, HANDLERS));
}

/** Adds a handler, now or as soon as the runner is loaded. */
export function onJestEvent(handler: JestHandler): void {
  let handlers: JestHandler[] | undefined = Reflect.get(globalThis, HANDLERS);
  if (handlers !== undefined) return void handlers.push(handler);
  Object.defineProperty(globalThis, HANDLERS, {
    configurable: true,
    get: () => handlers,
    set(list: JestHandler[]) {
      if (list !== handlers) (handlers = list).push(handler);
    },
  });
}
