// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Claude Code in its terminal interface. */
import { terminal } from "../support/terminal.ts";
import { until } from "../support/waiting.ts";
import { claudeEnv } from "./drivers.ts";
import { PROGRAMS } from "./install.ts";
import { callWords } from "./model.ts";
import { listed, shown } from "./person.ts";

export async function typeInto(tty, text) {
  await tty.paste(text);
  await until(async () => /^❯\s\S[^\n]*(\n {2}.*)*\n─/m.test(await tty.screen()), "the text in the box");
  await tty.keys("Enter");
}

/** This needs no Inbox. */
export async function launchClaude(box, model, mode = "default", { flags = [], env } = {}) {
  const tty = await terminal(box, [PROGRAMS.claude, "--permission-mode", mode, ...flags], {
    env: { ...claudeEnv(box, model, "A"), ...env },
  });
  await tty.shows("❯");
  return { tty, prompt: (text) => typeInto(tty, text), close: tty.close };
}

export async function claudeTerminal(box, ...rest) {
  await box.start();
  const { tty, prompt: type } = await launchClaude(box, ...rest);
  await listed(box);
  return {
    tty,
    type,
    /** Has the model call a tool, and returns the prompt that this raises. */
    async raise(tool, input) {
      await type(callWords(tool, input));
      return await shown(box);
    },
    /** Claude Code ignores keys for a moment after it draws a dialog, so the key is pressed until that has gone. */
    async press(key) {
      const words = "esc to cancel";
      await tty.shows(words);
      const isGone = async () => !(await tty.screen()).includes(words);
      await until(async () => {
        await tty.keys(key);
        return await until(isGone, "the dialog to close", 1_500).catch(() => false);
      }, `${key} to close the dialog`);
    },
  };
}
