/** Installs Firefox, WebKit, a notification daemon and two shells, then runs the tests that need them. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { need } from "../../scripts/test_tools.ts";
import { testIsolated } from "../support/isolated.ts";
import { FIREFOX_BIN } from "./webdriver.ts";

if (Deno.build.os !== "linux") {
  throw new Error("The desktop tests need Linux, for its namespaces and its desktop.");
}
await need({
  WebKitWebDriver: "webkit2gtk-driver",
  Xvfb: "xvfb",
  dunst: "dunst",
  "notify-send": "libnotify-bin",
  "dbus-daemon": "dbus",
  zsh: "zsh",
  fish: "fish",
});
if (!existsSync(`${FIREFOX_BIN}/geckodriver`)) {
  const args = ["create", "-qy", "-p", dirname(FIREFOX_BIN), "-c", "conda-forge", "firefox", "geckodriver"];
  const { success } = await new Deno.Command("micromamba", { args }).spawn().status;
  if (!success) throw new Error("micromamba could not install Firefox and geckodriver");
}
await testIsolated(import.meta.dirname);
