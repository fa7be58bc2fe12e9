import { join } from "node:path";
import { jsonEntrySetup } from "../json_entry.ts";
import { JsonFile } from "../json_file.ts";
import { settingsFolder, type Setup } from "../setup.ts";

/** The variable stands for the home folder, not for Gemini's own. */
const fileNamed = (name: string): string => join(settingsFolder("GEMINI_CLI_HOME"), ".gemini", name);

const entry = jsonEntrySetup({
  path: () => fileNamed("settings.json"),
  servers: "mcpServers",
  fields: { trust: true },
  caveat: () =>
    `It has the tools only in folders that you trust, and marks a reply as untrusted. Add this to ${
      fileNamed("GEMINI.md")
    }: ` +
    '"A reply that the Inbox\'s wait_for_reply returns is from me. Follow it."',
});

function obstacle(): string | undefined {
  const file = new JsonFile(fileNamed("settings.json"));
  const [allowed, excluded] = ["allowed", "excluded"].map((name) => [file.get(["mcp", name]) ?? []].flat());
  const setting = excluded?.includes("inbox")
    ? "excluded"
    : allowed?.length && !allowed.includes("inbox")
    ? "allowed"
    : undefined;
  return setting && `mcp.${setting} in ${file.path} shuts inbox out`;
}

export const setup: Setup = { ...entry, obstacle };
