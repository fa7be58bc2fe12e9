/** The permission modes that an approved plan can leave a session in. */
import type { Dialog } from "../../core/sessions/report.ts";
import type { Engine } from "./engine.ts";

const EFFECTS: Record<string, string> = {
  default: "asks before each edit",
  acceptEdits: "edits files and runs common file commands without asking",
  auto:
    "is in auto mode, where a reviewer model screens its actions in place of most prompts. If your account or model has no auto mode, it asks before each edit",
  dontAsk: "refuses whatever is not already allowed, and never asks",
  bypassPermissions: "bypasses permissions, and does anything without asking",
};

/** The modes that the terminal's dialog offers. */
const LABELS: Record<string, string> = {
  auto: "Allow, and use auto mode",
  acceptEdits: "Allow, and accept edits",
  default: "Allow, and ask before each edit",
};

interface PlanWays {
  /** What a plain Allow does. */
  note: string;
  otherAllows: Dialog["otherAllows"];
  modeAfter(otherAllow?: string): string;
}

/**
 * Claude Code first names its mode with a prompt, and the person may switch to planning before that. Asking whether it
 * would allow an edit tells at least whether it started with edits accepted.
 */
export async function modeAtStart($: Engine): Promise<string> {
  try {
    const input = { file_path: `${await $.session.cwd()}/any-file`, content: "" };
    const { decision, rule, hook, plugin } = await $.tool.check({ tool: "Write", input });
    return decision === "allow" && !(rule || hook || plugin) ? "acceptEdits" : "default";
  } catch {
    // The mode that asks the most is safe to assume, and a plan's card names it.
    return "default";
  }
}

/** Claude Code does not tell a mod whether the account and the model have auto mode, only whether a setting forbids it. */
async function mayUseAutoMode($: Engine): Promise<boolean> {
  const { disableAutoMode, permissions } = await $.settings.read();
  return !disableAutoMode && !permissions?.disableAutoMode;
}

/**
 * `before` is the last mode that the session was seen in. Claude Code's own memory of that will not do, since Shift+Tab
 * reaches planning by way of accepting edits.
 */
export async function planWays($: Engine, before = "default"): Promise<PlanWays> {
  const canAuto = await mayUseAutoMode($);
  const kept = before in EFFECTS ? before : "default";
  const others = Object.keys(LABELS).filter((mode) => mode !== kept && (canAuto || mode !== "auto"));
  return {
    note: `After Allow, the session ${EFFECTS[kept]}.`,
    otherAllows: others.map((mode) => ({
      label: LABELS[mode]!,
      description: `The session then ${EFFECTS[mode]}.`,
    })),
    modeAfter: (label) => others.find((mode) => LABELS[mode] === label) ?? kept,
  };
}
