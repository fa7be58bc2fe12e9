/** Stop, and the commands that the person can run in Pi from Inbox. */
import { commandLine, refuseArguments } from "../command_line.ts";
import type { HostCommand, HostControls } from "../../agent/delivery/protocol.ts";
import { type Context, type Pi, sessionOf } from "./api.ts";

/** Only the handler of an extension's command can start a new session, so Inbox registers one for that. */
const NEW_SESSION = "inbox-new";

const BUILT_IN: HostCommand[] = [
  { name: "compact", description: "Summarize the conversation so far, to free its context" },
  { name: "new", description: "Start a new session" },
];

interface PiControls extends HostControls {
  /** Whether an input is the command that was last run from Inbox. */
  isCommand(text?: string): boolean;
}

export function piControls(pi: Pi, current: () => Context | undefined): PiControls {
  let lastCommand: string | undefined;
  let compactionBegan: (() => void) | undefined;
  pi.on("session_before_compact", () => compactionBegan?.());
  pi.registerCommand(NEW_SESSION, {
    description: "The same as /new, for Inbox to run",
    handler: (_args, context) => context.newSession(),
  });

  function contextOf(session: string): Context {
    const context = current();
    if (context && sessionOf(context) === session) return context;
    throw new Error("Pi has left that session.");
  }
  const send = (text: string): void =>
    pi.sendUserMessage(text, { deliverAs: "followUp", expandPromptTemplates: true });

  return {
    isCommand: (text) => text === lastCommand,
    interrupt(session) {
      contextOf(session).abort();
      return Promise.resolve(true);
    },
    commands() {
      const all = pi.getCommands();
      // Another extension's command may open a panel or change a setting. It also runs in place of a template of its name.
      const taken = [...BUILT_IN, ...all.filter(({ source }) => source === "extension")].map(({ name }) =>
        name
      );
      return Promise.resolve([...BUILT_IN, ...all.filter(({ name }) => !taken.includes(name))]);
    },
    async runCommand(session, name, args) {
      const context = contextOf(session);
      if (!context.isIdle()) throw new Error("Pi is busy. Try again when it is idle.");
      if (name === "compact") {
        await new Promise<void>((resolve, reject) => {
          compactionBegan = resolve;
          context.compact({ customInstructions: args || undefined, onComplete: resolve, onError: reject });
        });
      } else if (name === "new") {
        refuseArguments(name, args);
        // The shim ends with the session, so it has to get the answer first.
        setTimeout(() => current() && send(`/${NEW_SESSION}`));
      } else {
        lastCommand = commandLine(name, args);
        send(lastCommand);
      }
    },
  };
}
