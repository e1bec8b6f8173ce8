import { AsyncLocalStorage } from "node:async_hooks";

/** Sees the timers that some code sets, apart from all that runs beside it. */
export interface TimerWatch {
  /** Runs code whose timers are to be seen, however late it sets them. */
  run<T>(work: () => T): T;
  /** The delays of the timers that would still keep the process alive. */
  pending(): number[];
  /** Clears those timers, and ends the watch. */
  stop(): void;
}

interface Watcher {
  timers: Map<unknown, number>;
  retime(ms: number): number;
}

type Timer = (...args: unknown[]) => unknown;
const NAMES = ["setTimeout", "setInterval", "clearTimeout", "clearInterval"];

let current: AsyncLocalStorage<Watcher | undefined> | undefined;
const watchers = new Set<Watcher>();
let restorers: (() => void)[] = [];

/**
 * Wraps the global timer functions until the last watch stops.
 *
 * @param retime Is told each timeout's delay, and gives the one to use.
 */
export function watchTimers(retime: Watcher["retime"]): TimerWatch {
  const storage = current ??= new AsyncLocalStorage();
  const watcher: Watcher = { timers: new Map(), retime };
  if (watchers.size === 0) restorers = NAMES.map(wrap);
  watchers.add(watcher);
  const alive = () =>
    [...watcher.timers].filter(([timer]) =>
      (timer as { hasRef?(): boolean }).hasRef?.() !== false
    );
  return {
    run: (work) => storage.run(watcher, work),
    pending: () => alive().map(([, ms]) => ms),
    stop() {
      for (const [timer] of alive()) clearTimeout(timer as number);
      watchers.delete(watcher);
      if (watchers.size === 0) restorers.forEach((restore) => restore());
    },
  };
}

/** Runs code whose timers are not to be seen, even if a watched caller asks. */
export function unwatched<T>(work: () => T): T {
  return current!.run(undefined, work);
}

function wrap(name: string): () => void {
  const scope = globalThis as unknown as Record<string, Timer>;
  const real = scope[name];
  const apply = (_: Timer, __: unknown, args: unknown[]): unknown => {
    if (name.startsWith("clear")) {
      for (const { timers } of watchers) timers.delete(args[0]);
      return real(...args);
    }
    const watcher = current!.getStore();
    if (!watcher || !watchers.has(watcher)) return real(...args);
    const [callback, delay, ...rest] = args;
    const ms = Math.max(Number(delay) || 0, 0);
    const timer: unknown = name === "setInterval" ? real(...args) : real(() => {
      watcher.timers.delete(timer);
      (callback as Timer)(...rest);
    }, watcher.retime(ms));
    watcher.timers.set(timer, ms);
    return timer;
  };
  // A proxy keeps what hangs on the function, such as its promisified form.
  const wrapper = scope[name] = new Proxy(real, { apply });
  return () => {
    if (scope[name] === wrapper) scope[name] = real;
  };
}
