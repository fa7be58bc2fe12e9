/** Finds the Chromium that the tests drive. Run directly, it installs one when there is none. */
import { chromium } from "playwright-core";
import { onPath } from "../client/on_path.ts";
import config from "../deno.json" with { type: "json" };
import { ifExists } from "../store/files.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export function findBrowser(): string | undefined {
  const candidates = [
    Deno.env.get("INBOX_TEST_BROWSER"),
    ...NAMES.map(onPath),
    ...PLACES,
    chromium.executablePath(),
  ];
  return candidates.find((path) => path && ifExists(() => Deno.statSync(path)));
}

if (import.meta.main && !findBrowser()) {
  const debian = Deno.uid() === 0 && ifExists(() => Deno.statSync("/etc/debian_version"));
  const playwright = ["run", "-A", config.imports["playwright-core"], "install", "chromium"];
  const apt = "apt-get update -qq && apt-get install -y -qq chromium";
  console.error("The tests need Chromium. Installing it.");
  await new Deno.Command(debian ? "sh" : Deno.execPath(), { args: debian ? ["-c", apt] : playwright }).spawn()
    .status;
  if (!findBrowser()) {
    console.error(
      `Could not install Chromium. Run: ${
        debian ? apt : `npx ${config.imports["playwright-core"].slice(4)} install chromium`
      }`,
    );
    Deno.exit(1);
  }
}
