/** Claude Code in its terminal interface, and its session as the person's routes show it. */
import { join } from "node:path";
import { until, write } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { PROGRAMS } from "./install.ts";
import { callWords } from "./model.ts";

export async function claudeTerminal({ box, model }, { mode = "default", url = model.url("A") } = {}) {
  const projects = { [box.project]: { hasTrustDialogAccepted: true } };
  write(join(box.home, ".claude.json"), JSON.stringify({ hasCompletedOnboarding: true, projects }));
  await box.start();
  const tty = await terminal(box, [PROGRAMS.claude, "--permission-mode", mode], {
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: "test",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  });
  /** The session, once it passes a test. */
  const session = (test = () => true) =>
    until(async () => (await box.api("sessions")).sessions.find(test), test.toString()).catch(
      async (error) => {
        const listed = JSON.stringify(await box.api("sessions"));
        throw new Error(`${error.message}, with ${listed}, on:\n${(await tty.screen()).trim()}`);
      },
    );
  async function type(text) {
    await tty.paste(text);
    await until(async () => /^❯\s\S[^\n]*(\n {2}.*)*\n─/m.test(await tty.screen()), "the text in the box");
    await tty.keys("Enter");
  }
  const prompts = async (count) => (await session(({ prompts }) => prompts.length === count)).prompts;
  await session();
  await tty.shows("❯");
  return {
    tty,
    session,
    type,
    prompts,
    idle: () => session(({ state }) => state === "idle"),
    /** Has the model call a tool, and returns the prompt that this raises. */
    async raise(tool, input) {
      await type(callWords(tool, input));
      return (await prompts(1))[0];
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
    answer: ({ id, questions }, ...answers) =>
      box.api(`prompts/${id}/answer`, {
        questions: questions.map(({ key }, i) => ({ key, answer: answers[i] })),
      }),
  };
}
