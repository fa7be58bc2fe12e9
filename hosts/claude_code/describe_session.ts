/** Lists a session for the person. */
import type { ShimClient } from "../shim_client.ts";
import type { Engine } from "./engine.ts";

const NO_PLACE = "This version of Claude Code does not say where a session runs.";
const NO_RECORD =
  "This version of Claude Code does not say whether it keeps a session, so its turns are not stored.";

export async function describeFolder($: Engine, shim: ShimClient, session: string): Promise<void> {
  try {
    shim.move(session, await $.session.cwd());
  } catch {
    shim.describe(session, { lacks: NO_PLACE });
  }
}

export async function describeSession(
  $: Engine,
  shim: ShimClient,
  session: string,
  isInteractive: boolean,
): Promise<void> {
  shim.describe(session, { steers: true, without: isInteractive ? [] : ["allow_session"] });
  try {
    // A session is resumed from its root, which a shell's `cd` before `/clear` does not move.
    shim.describe(session, { cwd: await $.session.root() });
    const { transcriptPath } = await $.session.info();
    // With this variable, Claude Code names a transcript that it never writes.
    const isSkipped = /^(1|true|yes|on)$/i.test(await $.env.get("CLAUDE_CODE_SKIP_PROMPT_HISTORY") ?? "");
    shim.describe(session, { attended: isInteractive && Boolean(transcriptPath) && !isSkipped });
  } catch {
    shim.describe(session, { lacks: NO_RECORD });
  }
  await describeFolder($, shim, session);
  try {
    const [server, pane] = await Promise.all([$.env.get("TMUX"), $.env.get("TMUX_PANE")]);
    if (server && pane) shim.describe(session, { tmux: { server, pane } });
  } catch {
    shim.describe(session, { lacks: NO_PLACE });
  }
}
