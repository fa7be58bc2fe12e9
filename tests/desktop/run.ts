/** Installs Firefox, WebKit, a notification daemon two shells and a recent git, then runs the tests that need them. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { need } from "../../scripts/test_tools.ts";
import { testIsolated } from "../support/isolated.ts";
import { CONDA_BIN } from "./webdriver.ts";

if (Deno.build.os !== "linux") {
  throw new Error("The desktop tests need Linux, for its namespaces and its desktop.");
}
await need({
  WebKitWebDriver: "webkit2gtk-driver",
  Xvfb: "xvfb",
  dunst: "dunst",
  "notify-send": "libnotify-bin",
  "dbus-daemon": "dbus",
  "systemd-stdio-bridge": "systemd",
  zsh: "zsh",
  fish: "fish",
});
if (!existsSync(`${CONDA_BIN}/geckodriver`)) {
  const args = [
    "create",
    "-qy",
    "-p",
    dirname(CONDA_BIN),
    "-c",
    "conda-forge",
    "firefox",
    "geckodriver",
    "git",
  ];
  const { success } = await new Deno.Command("micromamba", { args }).spawn().status;
  if (!success) throw new Error("micromamba could not install Firefox, geckodriver and git");
}
await testIsolated(import.meta.dirname);
