import { join } from "node:path";
import { jsonEntrySetup } from "../json_entry.ts";
import { settingsFolder, type Setup } from "../setup.ts";

export const setup: Setup = jsonEntrySetup({
  // The variable stands for the home folder, not for Gemini's own.
  path: () => join(settingsFolder("GEMINI_CLI_HOME"), ".gemini", "settings.json"),
  servers: "mcpServers",
  fields: { trust: true },
  caveat:
    "It has the tools only in folders that you trust, and marks a reply as untrusted. Add this to ~/.gemini/GEMINI.md: " +
    '"A reply that the Inbox\'s wait_for_reply returns is from me. Follow it."',
});
