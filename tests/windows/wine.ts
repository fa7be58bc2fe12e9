/** Runs the tests of the loop, the store, starting, connecting and the shim with the Windows build of Deno, under Wine. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { need } from "../../scripts/test_tools.ts";
import { remove } from "../../system/files.ts";
import { DENO_DIR, ROOT } from "../support/sandbox.ts";

const CACHE = join(homedir(), ".cache", "inbox-test-wine");
const SYSTEM = join(CACHE, "debian");
const INSTALLED = join(SYSTEM, "installed");
const DENO = join(CACHE, "node_modules", "@deno", "win32-x64", "deno.exe");

export const WINE_FILES = [
  "windows/files",
  "windows/programs",
  "agent/shim",
  "cli/connect",
  "cli/connect_json",
  "cli/uninstall",
  "client/lifecycle",
  "mcp/tools",
  "store/erasing",
  "store/lease",
].map((name) => `tests/${name}_test.ts`);

async function run(program, ...args) {
  const { code } = await new Deno.Command(program, { args, stdin: "null" }).spawn().status;
  if (code) throw new Error(`${program} failed`);
}

export async function installWine() {
  if (Deno.build.os !== "linux" || Deno.uid() !== 0) {
    throw new Error(
      "The Windows tests need root on Linux, since they install Debian 13 with its Wine 10 in a folder.",
    );
  }
  await need({ debootstrap: "debootstrap", ip: "iproute2", unshare: "util-linux" });
  if (!existsSync(INSTALLED)) {
    remove(SYSTEM);
    await run("debootstrap", "--variant=minbase", "--include=wine,wine64", "trixie", SYSTEM);
    Deno.writeTextFileSync(INSTALLED, "");
  }
  if (!existsSync(DENO)) {
    await run(
      "npm",
      "install",
      "--prefix",
      CACHE,
      "--force",
      "--loglevel=error",
      `@deno/win32-x64@${Deno.version.deno}`,
    );
  }
  Deno.mkdirSync(join(SYSTEM, "tmp", "wine"), { recursive: true });
}

const onZ = (path) => `Z:${path.replaceAll("/", "\\")}`;

/**
 * The mounts and Wine's processes last only as long as these namespaces. Wine's stand-in for PowerShell is removed, so that no
 * notifier starts: one whose server is killed just then never runs, and keeps the server's connections open for good.
 */
const ENTER = `set -e
ip link set lo up
for folder in /dev /proc "$INBOX" "$DENO_CACHE" "$WINDOWS_DENO"; do
  mkdir -p "$0$folder"
  mount --rbind "$folder" "$0$folder"
done
mount -t tmpfs none "$0/tmp/wine"
chroot "$0" sh -c 'cd "$INBOX" && wineserver -p </dev/null >/dev/null 2>&1 && wineboot -i </dev/null >/dev/null 2>&1 &&
  rm "$WINEPREFIX"/drive_c/windows/*/WindowsPowerShell/v1.0/powershell.exe && wine "$@"' sh "$@" | cat`;

const VARIABLES = {
  INBOX: ROOT,
  DENO_CACHE: DENO_DIR,
  WINDOWS_DENO: join(DENO, ".."),
  DENO_DIR: onZ(DENO_DIR),
  HOME: "/tmp/wine",
  WINEPREFIX: "/tmp/wine",
  XDG_RUNTIME_DIR: "/tmp/wine",
  WINEDEBUG: "-all",
  // Wine has no git and no browser. The tests that need them have run on Linux.
  CI: "",
  LANG: "C.UTF-8",
  INBOX_TEST_BINARY: "dist/main.js",
};

/** One file at a time: on Windows, a child can inherit a pipe that another thread has just made, and keep it open. */
export const underWine = (args) => [
  ...["env", ...Object.entries(VARIABLES).map((each) => each.join("="))],
  ...["unshare", "--mount", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"],
  ...["bash", "-o", "pipefail", "-c", ENTER, SYSTEM, DENO, "test", "-A", "--no-check", "--cached-only"],
  ...args,
];
