/** A swallowed miss is the likely cause of whatever the test then threw. */
export function mentionMiss(miss: Error | undefined, error: unknown): void {
  const { message, stack } = Object(error) as Partial<Error>;
  if (miss === undefined || typeof message !== "string") return;
  if (message.includes(miss.message)) return;
  const longer = `${message}\n\n${miss.message}`;
  // Runners differ in which of the two they print.
  const values = {
    message: longer,
    stack: stack?.replace(message, () => longer),
  };
  for (const [name, value] of Object.entries(values)) {
    const property = { value, writable: true, configurable: true };
    Reflect.defineProperty(error as Error, name, property);
  }
}
