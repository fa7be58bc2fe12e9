/** What the person sees of a Pi session: its name, its folder, and the dialogs of other extensions. */
import type { ShimClient } from "../shim_client.ts";
import { tmuxPane } from "../tmux_pane.ts";
import { type Pi, sessionOf } from "./api.ts";

export function reportSession(pi: Pi, shim: ShimClient): void {
  pi.on("session_start", (_event, context) => {
    shim.describe(sessionOf(context), {
      cwd: context.cwd,
      title: pi.getSessionName?.(),
      // Under --no-session there is no file.
      attended: context.mode === "tui" && context.sessionManager.getSessionFile() !== undefined,
      steers: context.hasUI,
      without: context.hasUI ? [] : ["commands"],
      // In any other mode, the pane belongs to the program that started Pi.
      tmux: context.mode === "tui" ? tmuxPane() : undefined,
      lacks: pi.getSessionName ? undefined : "This version of Pi does not tell a session's name.",
    });
  });
  pi.on("session_info_changed", (_event, context) => {
    shim.describe(sessionOf(context), { title: pi.getSessionName?.() ?? "" });
  });

  // Pi reports overlapping dialogs as one.
  let closeDialog: (() => void) | undefined;
  pi.on("ui_prompt_start", ({ title }, context) => {
    closeDialog?.();
    closeDialog = shim.showDialog(sessionOf(context), {
      kind: "question",
      title,
      onlyShown: "Pi tells only the title of another extension's dialog.",
    });
  });
  pi.on("ui_prompt_end", () => closeDialog?.());
}
