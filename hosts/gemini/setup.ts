import { join } from "node:path";
import { jsonEntrySetup } from "../json_entry.ts";
import { settingsFolder, type Setup } from "../setup.ts";

/** The variable stands for the home folder, not for Gemini's own. */
const fileNamed = (name: string): string => join(settingsFolder("GEMINI_CLI_HOME"), ".gemini", name);

export const setup: Setup = jsonEntrySetup({
  path: () => fileNamed("settings.json"),
  servers: "mcpServers",
  fields: { trust: true },
  caveat: () =>
    `It has the tools only in folders that you trust, and marks a reply as untrusted. Add this to ${
      fileNamed("GEMINI.md")
    }: ` +
    '"A reply that the Inbox\'s wait_for_reply returns is from me. Follow it."',
});
