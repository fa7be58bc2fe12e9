// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Other machines: sandboxes with a HOME and an Inbox of their own, behind a pipe. */
import { read, write } from "./files.ts";
import { probe } from "../../client/find.ts";
import { end } from "./processes.ts";
import { POSIX, Sandbox, scenario as onAnySystem } from "./sandbox.ts";
import { until } from "./waiting.ts";
import { join } from "node:path";

/** The pipes and commands in these tests are shell scripts. */
export const scenario = (name, body) => onAnySystem(name, body, { ignore: !POSIX });

/** It ends after the near Inbox, which would otherwise start it again. */
export function otherMachine(near) {
  const far = new Sandbox();
  near.defer(async () => {
    if ((await probe(near.dir)).state === "running") await near.killServer();
    await far[Symbol.asyncDispose]();
  });
  return far;
}

export const inEnvOf = (box) => ["env", "-i", ...Object.entries(box.env).map((each) => each.join("="))];

/** A command that gives a pipe into a sandbox, unless that is unplugged. `login` runs first, as a login script does. */
export function pipeInto(far, login = "") {
  const script = `[ -e "$0/unplugged" ] && echo "No route to host" >&2 && exit 255; echo $$ > "$0/pipe.pid"`;
  return [...inEnvOf(far), "sh", "-c", `${script}\n${login}\nexec "$@"`, far.root, ...far.command, "pipe"];
}

export async function joined(near, name = "devbox") {
  const far = otherMachine(near);
  await near.ok(["machine", "add", name, "--", ...pipeInto(far)]);
  return far;
}

export const pipePid = (far) => Number(read(join(far.root, "pipe.pid")));

export const machineIs = (near, state, name = "devbox") =>
  until(
    async () =>
      (await near.api("machines")).machines.find((each) => each.name === name && each.state === state),
    `${name} to be ${state}`,
  );

/** Takes a machine away, until the returned function is called. */
export async function unplug(near, far) {
  const flag = write(join(far.root, "unplugged"), "");
  end(pipePid(far));
  await until(async () => /No route/.test((await machineIs(near, "failed")).error), "a retry");
  return async () => {
    Deno.removeSync(flag);
    await near.api("machines/devbox/retry", {});
    await machineIs(near, "connected");
  };
}
