/** Lists a session for the person. */
import type { ShimClient } from "../shim_client.ts";
import type { Engine } from "./engine.ts";

export async function describeSession($: Engine, shim: ShimClient, session: string): Promise<void> {
  try {
    shim.describe(session, { cwd: await $.session.cwd(), steers: true });
    const [server, pane] = await Promise.all([$.env.get("TMUX"), $.env.get("TMUX_PANE")]);
    if (server && pane) shim.describe(session, { tmux: { server, pane } });
  } catch {
    shim.describe(session, { lacks: "This version of Claude Code does not say where a session runs." });
  }
}
