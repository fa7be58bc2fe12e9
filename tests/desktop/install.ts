/** Installs what the tests of the desktop and of other browsers need. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { need } from "../../scripts/test_tools.ts";

export const FIREFOX_BIN = join(homedir(), ".cache", "inbox-test-conda", "bin");
export const GIT_BIN = join(homedir(), ".cache", "inbox-test-git", "bin");

/** The last of the packages is also the name of the program that shows them to be installed. */
async function fromCondaForge(bin, ...packages) {
  if (existsSync(join(bin, packages.at(-1)))) return;
  const args = ["create", "-qy", "-p", dirname(bin), "-c", "conda-forge", ...packages];
  const { success } = await new Deno.Command("micromamba", { args }).spawn().status;
  if (!success) throw new Error(`micromamba could not install ${packages.join(" and ")}`);
}

const SESSION = { Xvfb: "xvfb", "dbus-daemon": "dbus" };

/** A notification daemon, two shells and a recent git. */
export async function installDesktop() {
  await need({
    ...SESSION,
    dunst: "dunst",
    "notify-send": "libnotify-bin",
    "systemd-stdio-bridge": "systemd",
    zsh: "zsh",
    fish: "fish",
  });
  await fromCondaForge(GIT_BIN, "git");
}

export async function installBrowsers() {
  await need({ ...SESSION, WebKitWebDriver: "webkit2gtk-driver" });
  await fromCondaForge(FIREFOX_BIN, "firefox", "geckodriver");
}
