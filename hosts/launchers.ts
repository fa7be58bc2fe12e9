/** The hosts that Inbox can start and resume, which are those that have a command to resume. */
import { PROMPTS_VARIABLE, TERMINAL_VARIABLE } from "../agent/host_profile.ts";
import { messageOf } from "../core/errors.ts";
import type { Launcher, Opening } from "../core/sessions/terminals.ts";
import { isWithin, realPath } from "../system/files.ts";
import { usualDataDir } from "../system/folders.ts";
import type { Host } from "./host.ts";
import { HOSTS } from "./hosts.ts";

async function whyNot({ id, title, loadSetup }: Host, dir: string): Promise<string | undefined> {
  const { setup } = await loadSetup();
  if (isWithin(setup.folder(), dir)) {
    return `${title}'s settings lie in the data folder. Move one of the two.`;
  }
  const env = setup.launch()?.env;
  if (!env || realPath(env.INBOX_DATA_DIR ?? usualDataDir()) !== dir) {
    return `${title} is not connected to this Inbox. Run "inbox connect ${id}".`;
  }
  if (setup.hasToolsOnly?.()) return `A reply cannot wake ${title}. "inbox status" says how to change that.`;
  if (env[PROMPTS_VARIABLE] !== "answer") {
    return `${title} is only watched. To change that, run "inbox connect ${id} --answer-prompts".`;
  }
}

function launcherOf(host: Host, resume: string[]): Launcher {
  return {
    id: host.id,
    title: host.title,
    whyNot: (dir) => whyNot(host, dir).catch(messageOf),
    async opening(terminal, cwd, session): Promise<Opening> {
      const command = session ? [...resume, session] : [host.program];
      const usual = { command, env: { [TERMINAL_VARIABLE]: terminal }, session };
      return await host.opening?.(usual, cwd) ?? usual;
    },
  };
}

export const LAUNCHERS: Launcher[] = HOSTS.flatMap((host) =>
  host.abilities.resume ? launcherOf(host, host.abilities.resume) : []
);
