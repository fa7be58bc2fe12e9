/** Completions, with the Tab key in the real shells. */
import { join } from "node:path";
import { write } from "../support/files.ts";
import { scenario } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";

const SHELLS = {
  bash: [["bash", "--norc"], "source"],
  zsh: [["zsh", "-f"], "autoload compinit; compinit -u; source"],
  fish: [["fish", "--no-config"], "set fish_autosuggestion_enabled 0; source"],
};

for (const [shell, [argv, load]] of Object.entries(SHELLS)) {
  scenario(`${shell} completes commands, flags, hosts and files`, async (box) => {
    write(join(box.project, "inbox.sh"), await box.ok(["completions", shell]));
    write(join(box.project, "question.md"), "");
    box.recorder("inbox", "ran");
    const tty = await terminal(box, argv);
    await tty.keys(`${load} ./inbox.sh; echo load''ed`, "Enter");
    await tty.shows("loaded");
    for (
      const [typed, completed] of [
        ["confi", "confirm"],
        ["--backg", "--background"],
        ["resolve --reo", "resolve --reopen"],
        ["connect clau", "connect claude-code"],
        ["send quest", "send question.md"],
        ["ask --attach quest", "ask --attach question.md"],
      ]
    ) {
      await tty.keys("C-u", `inbox ${typed}`, "Tab");
      await tty.shows(`inbox ${completed}`);
    }
  });
}
