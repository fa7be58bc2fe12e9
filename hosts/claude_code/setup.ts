import { join, resolve } from "node:path";
import { adapterSetup } from "../adapter_file.ts";
import { JsonFile } from "../json_file.ts";
import { settingsFolder, type Setup } from "../setup.ts";

const folder = (): string => settingsFolder("CLAUDE_CONFIG_DIR", ".claude");

const mod = adapterSetup({
  folder,
  asset: "claude_code",
  owned: "skills/inbox",
  script: "hooks/mod.js",
  others: {
    "hooks/hooks.json": { modules: ["./mod.js"] },
    ".claude-plugin/plugin.json": { name: "inbox", version: "1.0.0", description: "Asks you in your Inbox" },
  },
  foreign: ["SKILL.md"],
  generated: ["tsconfig.json", ".claude-plugin/types"],
});

function hooksSettingIn(path: string): unknown {
  try {
    return new JsonFile(path).get(["disableAllHooks"]);
  } catch {
    // A file that cannot be read switches nothing off, and Claude Code reports it by itself.
    return undefined;
  }
}

/** The first of these files that has the setting decides. The project is the folder that the person asks in. */
function obstacle(): string | undefined {
  const files = [
    resolve(".claude", "settings.local.json"),
    resolve(".claude", "settings.json"),
    join(folder(), "settings.json"),
  ];
  const [path, isOff] =
    files.map((path) => [path, hooksSettingIn(path)]).find(([, value]) => value !== undefined) ?? [];
  return isOff === true ? `disableAllHooks in ${path} switches Inbox's mod off too` : undefined;
}

export const setup: Setup = { ...mod, obstacle };
