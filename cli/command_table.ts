/** Every command, with its options. Each loads on demand, so the shim pays for none of the others. */
import { HOSTS } from "../hosts/hosts.ts";
import type { CommandSpec } from "./command.ts";

const PORT = { "--port N": "Listen on this port, not the last one" };
const DRY_RUN = { "--dry-run": "Say what would change, and change nothing" };
const JSON_OUTPUT = { "--json": "Print JSON" };
const SENDING = {
  "--wait": "Wait for the reply and print it",
  "--timeout SECONDS": "Wait this long at most, then exit 124",
  "--subject S": "The subject of a new thread",
  "--thread NAME": "Continue the open thread of this name, or start it",
  "--attach FILE": "Attach a file; repeat it for more",
  "--diff REVISION": "Attach git's diff from it to the working tree, or of A..B or A...WORKTREE",
  ...JSON_OUTPUT,
};
const ASKING = { ...SENDING, "--wait": "Changes nothing, since it always waits" };
const HOST_IDS = HOSTS.map(({ id }) => id);

export const COMMANDS: Record<string, CommandSpec> = {
  "": {
    summary: "Run the Inbox and open its window",
    options: {
      "--no-open": "Open no browser",
      "--background": "Start detached, print the base URL and exit",
      ...PORT,
    },
    startsInbox: true,
    load: () => import("./commands/open.ts"),
  },
  url: {
    summary: "Print a sign-in link with a new key",
    options: { "--reset": "Revoke every earlier key, which signs every browser and device out" },
    startsInbox: true,
    load: () => import("./commands/url.ts"),
  },
  connect: {
    summary: `Connect agents, or list them: ${HOST_IDS.join(", ")}, other`,
    words: [...HOST_IDS, "other"],
    positionals: ["[HOST…]", 0, Infinity],
    options: {
      "--watch-only": "Show its prompts, and never let Inbox answer them",
      "--answer-prompts": "Undo --watch-only",
      ...DRY_RUN,
    },
    load: () => import("./commands/connect.ts"),
  },
  disconnect: {
    summary: "Remove what connect added",
    positionals: ["HOST…", 1, Infinity],
    words: HOST_IDS,
    options: DRY_RUN,
    load: () => import("./commands/disconnect.ts"),
  },
  mcp: { summary: "Serve MCP on stdio, for an agent", load: () => import("./commands/mcp.ts") },
  send: {
    summary: "Ask from a script, with Markdown from a file or stdin",
    positionals: ["[FILE or -]", 0, 1],
    options: SENDING,
    startsInbox: true,
    load: () => import("./commands/send.ts"),
  },
  ask: {
    summary: "Ask from a script, and print only the answer",
    positionals: ["PROMPT [CHOICE…]", 1, Infinity],
    options: ASKING,
    startsInbox: true,
    load: () => import("./commands/ask.ts"),
  },
  confirm: {
    summary: "Ask from a script, and exit 0 only on a bare Yes",
    positionals: ["PROMPT", 1, 1],
    options: ASKING,
    startsInbox: true,
    load: () => import("./commands/confirm.ts"),
  },
  list: {
    summary: "List your threads",
    options: JSON_OUTPUT,
    startsInbox: true,
    load: () => import("./commands/list.ts"),
  },
  search: {
    summary: "List the threads that hold every word",
    positionals: ["WORD…", 1, Infinity],
    options: JSON_OUTPUT,
    startsInbox: true,
    load: () => import("./commands/search.ts"),
  },
  agents: {
    summary: "List the live sessions",
    options: JSON_OUTPUT,
    startsInbox: true,
    load: () => import("./commands/agents.ts"),
  },
  interrupt: {
    summary: "Stop a session's running turn",
    positionals: ["ID", 1, 1],
    startsInbox: true,
    load: () => import("./commands/interrupt.ts"),
  },
  changes: {
    summary: "Print what a session has changed, as a patch",
    positionals: ["ID", 1, 1],
    options: { "--base BASE": "Since what: branch (the default), uncommitted or reviewed" },
    startsInbox: true,
    load: () => import("./commands/changes.ts"),
  },
  show: {
    summary: "Print a thread",
    positionals: ["ID", 1, 1],
    options: JSON_OUTPUT,
    startsInbox: true,
    load: () => import("./commands/show.ts"),
  },
  answer: {
    summary: "Answer what is waiting, or one thread, in this terminal",
    positionals: ["[ID]", 0, 1],
    startsInbox: true,
    load: () => import("./commands/answer.ts"),
  },
  resolve: {
    summary: "Resolve a thread",
    positionals: ["ID", 1, 1],
    options: { "--reopen": "Reopen it instead" },
    startsInbox: true,
    load: () => import("./commands/resolve.ts"),
  },
  start: {
    summary: "Start a session in this folder, with its task from the words or stdin",
    positionals: ["HOST [WORDS…]", 1, Infinity],
    words: HOSTS.filter(({ abilities }) => abilities.resume).map(({ id }) => id),
    options: { "--worktree BRANCH": "Give it a new git worktree, on a new branch of this name" },
    startsInbox: true,
    load: () => import("./commands/start.ts"),
  },
  resume: {
    summary: "Reopen the closed session of a thread",
    positionals: ["ID", 1, 1],
    startsInbox: true,
    load: () => import("./commands/resume.ts"),
  },
  attach: {
    summary: "Put this terminal on a session that Inbox started",
    positionals: ["ID", 1, 1],
    startsInbox: true,
    load: () => import("./commands/attach.ts"),
  },
  decisions: {
    summary: "Print this project's decisions",
    options: JSON_OUTPUT,
    startsInbox: true,
    load: () => import("./commands/decisions.ts"),
  },
  machine: {
    summary: "Join another machine's Inbox, by default over ssh; list them; or leave one",
    positionals: ["add NAME [-- COMMAND…] | list | remove NAME", 0, Infinity],
    words: ["add", "list", "remove"],
    options: { "--program PATH": "Where inbox is on that machine, if ssh does not find it", ...JSON_OUTPUT },
    startsInbox: true,
    load: () => import("./commands/machine.ts"),
  },
  pipe: {
    summary: "Serve this Inbox on stdio, for one that joins it",
    load: () => import("./commands/pipe.ts"),
  },
  pair: {
    summary: "Pair a phone that comes through a TLS proxy at this https address",
    positionals: ["URL", 1, 1],
    options: { "--port N": "The port that the proxy points at" },
    startsInbox: true,
    load: () => import("./commands/pair.ts"),
  },
  devices: {
    summary: "List the signed-in browsers and the paired devices",
    options: JSON_OUTPUT,
    startsInbox: true,
    load: () => import("./commands/devices.ts"),
  },
  unpair: {
    summary: "Revoke a device or a browser",
    positionals: ["[ID]", 0, 1],
    options: { "--all": "Revoke every device" },
    startsInbox: true,
    load: () => import("./commands/unpair.ts"),
  },
  notify: {
    summary: "Run a command, such as curl to a push service, for what has waited unseen",
    positionals: ["[-- COMMAND…]", 0, Infinity],
    options: {
      "--after SECONDS": "How long it has to have waited; 60 by default",
      "--test": "Run it now",
      "--off": "Run none",
    },
    startsInbox: true,
    load: () => import("./commands/notify.ts"),
  },
  status: {
    summary: "Say whether the Inbox runs; exit 0 only if it does",
    options: { ...JSON_OUTPUT, "--report": "Print what a bug report needs, with no secret and no message" },
    load: () => import("./commands/status.ts"),
  },
  stop: { summary: "Stop the Inbox", load: () => import("./commands/stop.ts") },
  restart: {
    summary: "Restart it in the background; waiting agents wait on",
    options: PORT,
    startsInbox: true,
    load: () => import("./commands/restart.ts"),
  },
  uninstall: {
    summary: "Stop the Inbox and disconnect every agent",
    options: { "--purge": "Also erase the Inbox's data, after asking", "--yes": "Do not ask", ...DRY_RUN },
    load: () => import("./commands/uninstall.ts"),
  },
  completions: {
    summary: "Print the completions for bash, zsh or fish",
    positionals: ["SHELL", 1, 1],
    words: ["bash", "zsh", "fish"],
    load: () => import("./commands/completions.ts"),
  },
  link: { load: () => import("./commands/link.ts") },
  serve: { options: PORT, load: () => import("./commands/serve.ts") },
};
