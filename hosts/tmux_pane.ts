import process from "node:process";
import type { About } from "../agent/sessions/protocol.ts";

/** The pane of a host that has Node's APIs, if it runs in tmux. */
export function tmuxPane(): About["tmux"] {
  const { TMUX: server, TMUX_PANE: pane } = process.env;
  return server && pane ? { server, pane } : undefined;
}
