import { adapterSetup } from "../adapter_file.ts";
import { settingsFolder, type Setup } from "../setup.ts";

export const setup: Setup = adapterSetup({
  folder: () => settingsFolder("CLAUDE_CONFIG_DIR", ".claude"),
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
