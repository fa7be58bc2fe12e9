/** The programs that the tests drive. Run directly, it installs those that are missing. */
import { chromium } from "playwright-core";
import { onPath } from "../system/on_path.ts";
import config from "../deno.json" with { type: "json" };
import { ifExists } from "../system/files.ts";

const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const HEADLESS_SHELL = "chromium-headless-shell";
const PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export function findBrowser(): string | undefined {
  const candidates = [
    Deno.env.get("INBOX_TEST_BROWSER"),
    ...BROWSERS.map(onPath),
    ...PLACES,
    chromium.executablePath(),
  ];
  return candidates.find((path) => path && ifExists(() => Deno.statSync(path)));
}

/** Debian's build of Chromium without its own interface. The tests run without it too, but more slowly. */
export function findHeadlessShell(): string | undefined {
  return Deno.env.has("INBOX_TEST_BROWSER") ? undefined : onPath(HEADLESS_SHELL);
}

function isDebianRoot(): boolean {
  return Deno.uid() === 0 && onPath("apt-get") !== undefined;
}

async function run(program: string, ...args: string[]): Promise<void> {
  await new Deno.Command(program, { args }).spawn().status;
}

function fail(message: string): never {
  console.error(message);
  Deno.exit(1);
}

/** Makes sure of programs, given with the package of each. Only root on Debian has them installed. */
export async function need(packages: Record<string, string>): Promise<void> {
  const missing = (): string =>
    Object.entries(packages).flatMap(([program, name]) => onPath(program) ? [] : name).join(" ");
  if (missing() && isDebianRoot()) {
    await run("sh", "-c", `apt-get update -qq && apt-get install -y -qq ${missing()}`);
  }
  if (missing()) {
    fail(
      `The tests need more. Run: ${
        Deno.build.os === "darwin" ? "brew" : "sudo apt-get"
      } install ${missing()}`,
    );
  }
}

if (import.meta.main) {
  const playwright = config.imports["playwright-core"];
  if (Deno.build.os !== "windows") await need({ git: "git", tmux: "tmux", openssl: "openssl" });
  if (Deno.build.os === "linux") await need({ ip: "iproute2", faketime: "faketime" });
  if (!findBrowser()) {
    await (isDebianRoot()
      ? need({ chromium: "chromium" })
      : run(Deno.execPath(), "run", "-A", playwright, "install", "chromium"));
  }
  if (isDebianRoot() && !onPath(HEADLESS_SHELL)) {
    // Ubuntu has no such package, so nothing depends on this.
    await run("sh", "-c", `apt-get update -qq && apt-get install -y -qq ${HEADLESS_SHELL}`);
  }
  if (!findBrowser()) {
    fail(`The tests need Chromium. Run: npx ${playwright.slice("npm:".length)} install chromium`);
  }
}
