import { settingsFolder } from "../setup.ts";

export function codexFolder(): string {
  return settingsFolder("CODEX_HOME", ".codex");
}
