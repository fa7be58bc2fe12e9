/**
 * The commands that the daemon can run. It does not list the terminal's own, and those that move a terminal to another thread,
 * such as /new, cannot be run from outside it.
 */
import { refuseArguments } from "../command_line.ts";
import type { HostCommand } from "../../agent/delivery/protocol.ts";
import { textOf } from "../../core/input.ts";
import { type Daemon, type Fields, listOf } from "./daemon.ts";
import { inputOf } from "./protocol.ts";

interface Command extends HostCommand {
  /** The request that runs it with those arguments, less the thread's id. */
  request(args: string): [method: string, params?: object];
}

function withoutArguments(name: string, description: string, method: string): Command {
  return {
    name,
    description,
    request(args) {
      refuseArguments(name, args);
      return [method];
    },
  };
}

const BUILT_IN: Command[] = [
  withoutArguments("compact", "Summarise the conversation to free up context", "thread/compact/start"),
  {
    name: "review",
    description: "Review the uncommitted changes, or what you describe",
    request: (instructions) => ["review/start", {
      target: instructions ? { type: "custom", instructions } : { type: "uncommittedChanges" },
    }],
  },
  withoutArguments("stop", "End all commands that run in the background", "thread/backgroundTerminals/clean"),
];

/** In the terminal, a skill is called by a message that names it after a dollar sign. */
function skillCommand({ name, description, path }: Fields): Command {
  return {
    name: `${name}`,
    description: textOf(description),
    request: (args) => ["turn/start", {
      input: [...inputOf(`$${name} ${args}`.trim()), { type: "skill", name, path }],
    }],
  };
}

export async function commandsIn(daemon: Daemon, cwd: string | undefined): Promise<Command[]> {
  const { data } = await daemon.request("skills/list", { cwds: cwd ? [cwd] : [] });
  // Several of the skills that come with Codex are there to change its set-up.
  const skills = listOf(listOf(data)[0]?.skills).filter(({ name, enabled, scope }) =>
    enabled && scope !== "system" && !BUILT_IN.some((command) => command.name === name)
  );
  return [...BUILT_IN, ...skills.map(skillCommand)];
}
