/** The suites: the files of each, what it installs, and the jobs that run those files. */
import { globSync } from "node:fs";
import { need } from "../../scripts/test_tools.ts";
import { installBrowsers, installDesktop } from "../desktop/install.ts";
import { MAIN_JOB } from "../hosts/main_job.ts";
import { read } from "../support/files.ts";
import { needSsh } from "../support/sshd.ts";
import { installWine, underWine, WINE_FILES } from "../windows/wine.ts";
import { weightOf } from "./weights.ts";

const matching = (...patterns) =>
  patterns.flatMap((pattern) => globSync(`tests/${pattern}_test.ts`)).map((path) =>
    path.replaceAll("\\", "/")
  );
const without = (files, ...others) => files.filter((file) => !others.flat().includes(file));

const SSH = matching("hosts/ssh");
const HOSTS = without(matching("hosts/*"), SSH);
const BROWSERS = matching("desktop/browsers");
const DESKTOP = without(matching("desktop/*"), BROWSERS);
/** Whatever would take `deno task test` past three minutes on two cores. A new file is quick unless it is named here. */
const SLOW = matching(
  "{window,machines,scripts}/*",
  "cli/{connect*,odd_*,terminal}",
  "{server,store}/faults_*",
  "server/{keys,starts}",
  "agent/{delivery_model,upgrade,wake,paused,restore}",
  "inbox/attachments",
  "store/{history,changed_files}",
);
const QUICK = without(matching("**/*"), SLOW, SSH, HOSTS, DESKTOP, BROWSERS);
/** These run a second time, on the program from source. */
const FROM_SOURCE = matching("inbox/loop", "client/lifecycle", "cli/uninstall");

const DENO_TEST = [Deno.execPath(), "test", "-A", "--no-check"];

/** Runs a command with no network but loopback, and leaves no daemon behind. */
const ISOLATED = [
  "unshare",
  ...(Deno.uid() === 0 ? [] : ["--map-root-user"]),
  ...["--net", "--pid", "--fork", "--mount-proc", "--kill-child"],
  // The shell stays as process 1, which reaps orphans.
  ...["sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh"],
];

const eachFile = (command) => (files, flags) =>
  files.map((file) => ({ name: file, argv: [...command, file, ...flags], weight: weightOf(file) }));

function isolated(files, install, ...selection) {
  return {
    files,
    async install() {
      if (Deno.build.os !== "linux") throw new Error("These tests need Linux, for its namespaces.");
      await need({ ip: "iproute2", unshare: "util-linux", ps: "procps" });
      await install();
    },
    jobs: eachFile([...ISOLATED, ...DENO_TEST, "--cached-only", ...selection]),
  };
}

async function installAllHosts() {
  await needSsh();
  // This module runs Node as it loads, which the other suites do not need.
  const { installHosts } = await import("../hosts/install.ts");
  await installHosts(["pi", "opencode1", "opencode2", "claude", "codex", "copilot", "gemini", "qwen"]);
}

export const SUITES = {
  quick: { files: QUICK, jobs: eachFile(DENO_TEST) },
  source: {
    files: FROM_SOURCE,
    jobs: (files, flags) =>
      eachFile(DENO_TEST)(files, flags).map((job) => ({
        ...job,
        name: `${job.name}, from source`,
        env: { INBOX_TEST_BINARY: "main.ts" },
      })),
  },
  slow: { files: SLOW, jobs: eachFile(DENO_TEST) },
  ssh: isolated(SSH, needSsh),
  desktop: isolated(DESKTOP, installDesktop),
  browsers: isolated(BROWSERS, installBrowsers),
  hosts: isolated(HOSTS, installAllHosts),
  "main-job": isolated(
    HOSTS.filter((file) => read(file).includes("mainJob(")),
    installAllHosts,
    ...["--filter", MAIN_JOB],
  ),
  wine: {
    files: WINE_FILES,
    install: installWine,
    jobs: (files, flags) => [{ name: "under Wine", argv: underWine([...files, ...flags]), weight: Infinity }],
  },
};
