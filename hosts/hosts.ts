/** The one list of the hosts that Inbox can connect. */
import type { HostAbilities } from "../core/sessions/abilities.ts";
import { claudeCode } from "./claude_code/host.ts";
import { codex } from "./codex/host.ts";
import { copilot } from "./copilot/host.ts";
import { cursor } from "./cursor/host.ts";
import { gemini } from "./gemini/host.ts";
import type { Host } from "./host.ts";
import { openCode } from "./opencode/host.ts";
import { pi } from "./pi/host.ts";
import { qwen } from "./qwen/host.ts";
import { vsCode } from "./vscode/host.ts";

export const HOSTS: readonly Host[] = [
  claudeCode,
  codex,
  openCode,
  pi,
  copilot,
  gemini,
  qwen,
  cursor,
  vsCode,
];

export const HOST_ABILITIES: HostAbilities = new Map(HOSTS.map(({ id, abilities }) => [id, abilities]));

/** The host that a person means by a name, however they spell it. */
export function hostNamed(name: string): Host | undefined {
  const plain = name.toLowerCase().replace(/[\s_]/g, "-");
  return HOSTS.find(({ id, program, title }) =>
    [id, program, title.toLowerCase().replace(" ", "-")].includes(plain)
  );
}
