import type { CommandTable } from "./command.ts";

/** The commands of `rehearse`, in the order of its help. */
export const COMMANDS: CommandTable = {
  serve: {
    summary: "Serve a scripted model to programs in any language",
    load: () => import("./commands/serve.ts"),
  },
};
