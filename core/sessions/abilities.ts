/** What Inbox can do with a host. Each host's descriptor says it once, and the server, `inbox status` and the docs follow that. */
import { printable, shellLine } from "../text.ts";
import type { Control, PromptKind } from "./report.ts";

export interface Abilities {
  /** The kinds of dialog that it has, and whether each can be answered from Inbox or is only shown. */
  prompts: Partial<Record<PromptKind, "answer" | "show">>;
  controls: Control[];
  /** The condition under which the host has these abilities, such as "with its daemon". */
  condition?: string;
  /** The command that reopens a session, without the session's id at its end. Inbox can start a host that has one. */
  resume?: string[];
  /** Nothing tells which terminal its session is in. So the one that Inbox started is the only new, empty one in that folder. */
  isFoundByFolder?: true;
}

/** By the host's id. */
export type HostAbilities = ReadonlyMap<string | null, Abilities>;

/** The shell command that resumes a session. It is null if the host has none, or the id or folder is unsafe to paste. */
export function resumeCommand(
  abilities: Abilities | undefined,
  session: string,
  folder: string,
): string | null {
  if (!abilities?.resume || session.startsWith("-") || printable(session + folder) !== session + folder) {
    return null;
  }
  return `${shellLine(["cd", folder])} && ${shellLine([...abilities.resume, session])}`;
}

/** Such as "Inbox can answer its question and permission prompts". */
export function abilitiesText({ prompts, condition }: Abilities, mode: "answer" | "watch"): string {
  if (!Object.keys(prompts).length) return "a reply does not wake it, so it calls wait_for_reply";
  const kinds = new Intl.ListFormat("en-GB").format(Object.keys(prompts));
  const answers = mode === "answer" && Object.values(prompts).includes("answer");
  return `Inbox ${answers ? "can answer" : "only shows"} its ${kinds} prompts${
    condition ? `, ${condition}` : ""
  }`;
}
