/** A stand-in for Pi, as a shell script on the profile's PATH. It runs a real shim, and takes every wake. */
import { join } from "node:path";
import { shellLine } from "../../core/text.ts";
import { VERSION } from "../../core/version.ts";
import { read, write } from "./files.ts";
import { prepareStarts } from "./starts.ts";

const script = (box) =>
  `#!/bin/bash
[[ $1 == --version ]] && exec echo 99.0.0
echo "$$|$PWD|$*" >> ~/launches
env > ~/variables
case $(cat ~/behaviour) in
  exit) echo "No API key"; exit 1 ;;
  touch) echo Work > new.txt; exit 1 ;;
  ask) echo "Do you trust this folder?"; read ;;
  hang) trap '' HUP; echo Hanging; while :; do sleep 1; done ;;
esac
session=\${2:-s$$}
tell() { echo '{"jsonrpc":"2.0",'"$1}"; }
mkfifo ~/wakes.$$
{
  tell '"id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pi","version":"${VERSION}"}}'
  tell '"method":"session/about","params":{"session":"'$session'","attended":true}'
  tell '"method":"session/event","params":{"session":"'$session'","event":"start"}'
  while read -r line; do
    [[ $line == *wake/put* && $line =~ \\"id\\":([^,}]+) ]] || continue
    echo "$line" >> ~/wakes
    tell '"id":'\${BASH_REMATCH[1]}',"result":{"value":"delivered"}'
  done < ~/wakes.$$
} | INBOX_PROMPTS=answer ${shellLine([...box.command, "link"])} > ~/wakes.$$
`;

export async function fakeHost(box) {
  write(join(box.bin, "pi"), script(box), 0o755);
  prepareStarts(box, { PROFILE_KEY: "secret" });
  const lines = (name) => read(join(box.home, name)).split("\n").slice(0, -1);
  const host = {
    behave: (behaviour) => write(join(box.home, "behaviour"), behaviour),
    launches: () =>
      lines("launches").map((line) => line.split("|"))
        .map(([pid, cwd, args]) => ({ pid: Number(pid), cwd, args })),
    variables: () => lines("variables"),
    wakesWith: (words) => lines("wakes").filter((line) => line.includes(words)).length,
  };
  await box.ok(["connect", "pi"]);
  host.behave("work");
  return host;
}
