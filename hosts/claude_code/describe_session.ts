/** Lists a session for the person. */
import type { ShimClient } from "../shim_client.ts";
import type { Engine } from "./engine.ts";

const NO_PLACE = "This version of Claude Code does not say where a session runs.";

export async function describeFolder($: Engine, shim: ShimClient, session: string): Promise<void> {
  try {
    shim.move(session, await $.session.cwd());
  } catch {
    shim.describe(session, { lacks: NO_PLACE });
  }
}

export async function describeSession($: Engine, shim: ShimClient, session: string): Promise<void> {
  shim.describe(session, { steers: true });
  await describeFolder($, shim, session);
  try {
    const [server, pane] = await Promise.all([$.env.get("TMUX"), $.env.get("TMUX_PANE")]);
    if (server && pane) shim.describe(session, { tmux: { server, pane } });
  } catch {
    shim.describe(session, { lacks: NO_PLACE });
  }
}
