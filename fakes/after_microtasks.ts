export { nextTask as afterMicrotasks } from "../runtime/next_task.ts";
