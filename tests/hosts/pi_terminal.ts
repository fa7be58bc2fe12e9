/** Pi in its terminal interface. */
import { terminal } from "../support/terminal.ts";
import { piProvider } from "./drivers.ts";
import { NODE, PROGRAMS } from "./install.ts";
import { idle } from "./person.ts";

export const piTerminal = {
  title: "Pi",
  host: "pi",
  async open(box, model, _name?, { flags = [], cwd = box.project } = {}) {
    const argv = ["env", "-C", cwd, NODE, PROGRAMS.pi, ...piProvider(box, model, "A"), ...flags];
    const tty = await terminal(box, argv, { env: { PI_OFFLINE: "1" } });
    await idle(box);
    return { tty, prompt: (text) => tty.paste(text).then(() => tty.keys("Enter")) };
  },
};
