// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** A real sshd on loopback with another sandbox's HOME behind it, and an ssh config for it. */
import assert from "node:assert/strict";
import { read, write } from "./files.ts";
import { shellLine } from "../../core/text.ts";
import { need } from "../../scripts/test_tools.ts";
import { onPath } from "../../system/on_path.ts";
import { listener } from "./net.ts";
import { until } from "./waiting.ts";
import { join } from "node:path";

export async function needSsh() {
  // Only root has the folder of sshd on its PATH.
  Deno.env.set("PATH", `${Deno.env.get("PATH")}:/usr/sbin`);
  await need({ ssh: "openssh-client", sshd: "openssh-server" });
}

/** In a user namespace, root is only a name, and sshd has to run as the user behind it. */
const realUser = Number(read("/proc/self/uid_map").trim().split(/\s+/)[1] ?? 0);
const AS_USER = realUser ? [onPath("unshare"), `--map-user=${realUser}`] : [];

/** `ssh NAME` on `near` then logs in to `far`. The host "stranger" is the same with an unknown key, and "locked" with a password. */
export async function sshd(near, far, name = "devbox") {
  const folder = join(far.root, "ssh");
  const file = (name) => join(folder, name);
  Deno.mkdirSync(folder);
  for (const key of ["host", "user"]) {
    const { code, stderr } = await near.exec(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file(key)])
      .finish();
    assert.equal(code, 0, stderr);
  }
  const { port, close } = listener(far, () => {});
  close();
  write(join(far.bin, "inbox"), `#!/bin/sh\nexec ${shellLine(far.command)} "$@"\n`, 0o755);
  const settings = {
    ListenAddress: `127.0.0.1:${port}`,
    HostKey: file("host"),
    AuthorizedKeysFile: file("user.pub"),
    PidFile: "none",
    StrictModes: "no",
    SetEnv: Object.entries(far.env).map((each) => `"${each.join("=")}"`).join(" "),
  };
  write(file("sshd_config"), Object.entries(settings).map((each) => `${each.join(" ")}\n`).join(""));
  // As root, sshd needs this empty folder, which Debian makes only when it starts the service.
  if (Deno.uid() === 0 && !realUser) Deno.mkdirSync("/run/sshd", { recursive: true });
  const server = far.exec([...AS_USER, onPath("sshd"), "-D", "-e", "-f", file("sshd_config")]);
  await until(() => server.stderr.includes("listening"), "sshd").catch(() => assert.fail(server.stderr));

  const host = (alias, more) =>
    `Host ${alias}\n  HostName 127.0.0.1\n  Port ${port}\n  IdentitiesOnly yes\n  ${more.join("\n  ")}\n`;
  const known = `UserKnownHostsFile ${write(file("known"), `[127.0.0.1]:${port} ${read(file("host.pub"))}`)}`;
  const config = join(near.root, "ssh_config");
  write(
    config,
    read(config) + host(name, [known, `IdentityFile ${file("user")}`, "RequestTTY force"]) +
      host("stranger", ["UserKnownHostsFile /dev/null"]) + host("locked", [known, "PubkeyAuthentication no"]),
  );
  // ssh finds its config by the account, whatever HOME says.
  write(
    join(near.bin, "ssh"),
    `#!/bin/sh\nexec ${shellLine([...AS_USER, onPath("ssh"), "-F", config])} "$@"\n`,
    0o755,
  );
  return { port, config };
}
