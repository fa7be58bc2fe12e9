/** What ssh takes from the person's config, and how it finds the far program, on a real sshd. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { shellLine } from "../../core/text.ts";
import { onPath } from "../../system/on_path.ts";
import { filesIn, read, write } from "../support/files.ts";
import { machineIs, otherMachine } from "../support/machines.ts";
import { releasedCommand } from "../support/released.ts";
import { scenario } from "../support/sandbox.ts";
import { sshd } from "../support/sshd.ts";
import { until } from "../support/waiting.ts";

/** The default command of release 0.1.0, as that stored it. */
const FIRST_DEFAULT =
  ("ssh -oBatchMode=yes -oConnectTimeout=15 -oRequestTTY=no -oRemoteCommand=none -oControlMaster=no " +
    "-oClearAllForwardings=yes -oForwardAgent=no -oForwardX11=no -- devbox inbox pipe").split(" ");

scenario(
  "no form of the ssh command forwards the agent or runs a local command, unless it says so",
  async (box) => {
    const far = otherMachine(box);
    const { port, config } = await sshd(box, far);
    box.env.SSH_AUTH_SOCK = join(box.root, "agent");
    box.exec(["ssh-agent", "-D", "-a", box.env.SSH_AUTH_SOCK]);
    await until(() => existsSync(box.env.SSH_AUTH_SOCK));
    const forLogins =
      `ForwardAgent yes\nPermitLocalCommand yes\nLocalCommand echo ran >> ${box.root}/local\n`;
    write(config, forLogins + read(config));
    const program = join(far.bin, "inbox");
    const noteAgent = `echo "\${SSH_AUTH_SOCK:+agent}" >> ${far.root}/runs`;
    write(program, `#!/bin/sh\n${noteAgent}\nexec ${shellLine(far.command)} "$@"\n`);
    const ownCommand = ["ssh", "-T", "-p", `${port}`, `${userInfo().username}@devbox`, program, "pipe"];

    await box.ok(["machine", "add", "devbox", "--", ...ownCommand]);
    await box.ok(["machine", "add", "devbox", "--program", program]);
    const stored = filesIn(box.home).find((path) => path.includes("commands-"));
    for (const command of [FIRST_DEFAULT, ownCommand]) {
      write(stored, JSON.stringify({ machines: [{ name: "devbox", command }] }));
      await box.ok(["restart"]);
      await machineIs(box, "connected");
    }
    assert.deepEqual([new Set(far.recorded("runs")), box.recorded("local")], [new Set([""]), []]);

    const wanted = ["-o", "forwardagent=yes", "-oPermitLocalCommand yes"];
    await box.ok(["machine", "add", "devbox", "--", ...ownCommand.toSpliced(1, 0, ...wanted)]);
    assert.deepEqual([far.recorded("runs").at(-1), box.recorded("local")[0]], ["agent", "ran"]);
  },
);

scenario(
  "following the advice finds an inbox of nvm's, with neither it nor node on the PATH",
  async (box) => {
    const far = otherMachine(box);
    for (const name of ["sh", "env"]) Deno.symlinkSync(onPath(name), join(far.bin, name));
    far.env.PATH = far.bin;
    await sshd(box, far);
    Deno.removeSync(join(far.bin, "inbox"));

    const folder = `.nvm/it's "v22" $(touch ran) \\/bin`;
    const [bin, installed] = [join(far.home, folder), far.copyOfSource("installed")];
    const deno = join(installed, "node_modules", "@deno", `linux-${process.arch}-glibc`);
    write(join(deno, "package.json"), "{}");
    Deno.symlinkSync(Deno.execPath(), join(deno, "deno"));
    Deno.mkdirSync(bin, { recursive: true });
    Deno.symlinkSync(onPath("node"), join(bin, "node"));
    Deno.symlinkSync(join(installed, "bin", "inbox.js"), join(bin, "inbox"));
    Deno.chmodSync(join(bin, "inbox"), 0o755);

    const refusal = async (...args) => (await box.run(["machine", "add", "devbox", ...args])).stderr;
    assert.match(await refusal(), /inbox: .*not found\.\n.*--program/);
    assert.match(
      await refusal("--", "ssh", "devbox", shellLine([join(bin, "inbox"), "pipe"])),
      /node.*\n.*--program/,
    );
    assert.match(await refusal("--program", "/no/inbox"), /\/no\/inbox: .*\n.*command -v inbox/);
    assert.match(await refusal("--program", "/no/inbox", "--", "true"), /no COMMAND/);
    for (const start of [bin, `~/${folder}`, folder]) {
      await box.ok(["machine", "add", "devbox", "--program", `${start}/inbox`]);
    }
    await box.ok(["machine", "add", "devbox"]);
  },
);

scenario("machine add says what is wrong in ssh's own words", async (box) => {
  const far = otherMachine(box);
  await sshd(box, far);
  const refusal = async (name) => (await box.run(["machine", "add", name])).stderr;
  assert.match(await refusal("stranger"), /Host key verification failed\.\nConnect once by hand/);
  assert.match(await refusal("locked"), /Permission denied \(.*password.*\nInbox cannot type a password/);
  const program = join(far.bin, "inbox");
  write(program, `#!/bin/sh\nexec ${shellLine(await releasedCommand(far))} "$@"\n`);
  assert.match(await refusal("devbox"), /no command "pipe".*\nIts Inbox is an older version/);
  Deno.removeSync(program);
  assert.match(await refusal("devbox"), /inbox: .*not found\.\n.*Give the whole path/);
  assert.deepEqual((await box.api("machines")).machines, []);
});
