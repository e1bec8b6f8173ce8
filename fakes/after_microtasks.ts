/**
 * Resolves once every chain of promises has run out. A message does this
 * without a timer, which a runner's fake timers would hold back.
 */
export function afterMicrotasks(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      port2.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
