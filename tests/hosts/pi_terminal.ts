// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Pi in its terminal interface. */
import { terminal } from "../support/terminal.ts";
import { piProvider } from "./drivers.ts";
import { NODE, PROGRAMS } from "./install.ts";
import { idle } from "./person.ts";

/** This needs no Inbox. */
export async function launchPi(box, model, { flags = [], cwd = box.project } = {}) {
  const argv = ["env", "-C", cwd, NODE, PROGRAMS.pi, ...piProvider(box, model, "A"), ...flags];
  const tty = await terminal(box, argv, { env: { PI_OFFLINE: "1" } });
  await tty.shows("(auto)");
  return { tty, prompt: (text) => tty.paste(text).then(() => tty.keys("Enter")), close: tty.close };
}

export const piTerminal = {
  title: "Pi",
  host: "pi",
  async open(box, model, _name?, options?) {
    const host = await launchPi(box, model, options);
    await idle(box);
    return host;
  },
};
