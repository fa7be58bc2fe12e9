/**
 * Hosts have a diff made without asking and outside their sandbox, and an agent can write a repository's config. So the
 * comparison runs in a scratch repository, which borrows the real one's objects and has none of its config: no filter,
 * diff driver or hook can run there, and no display setting applies.
 */
import { join, resolve } from "node:path";
import { listDir, readText } from "../../system/files.ts";
import { homeDir } from "../../system/folders.ts";
import { type GitOptions, gitText, together } from "./run.ts";

/** The settings that say what a file's content is. Without them, every file could look changed. */
const CONTENT_SETTINGS =
  "^core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|sparsecheckout)$";

/** What a scratch repository takes from the real one. */
export interface Repository {
  top: string;
  /** The folder with its index. */
  gitDir: string;
  /** The folder with its objects, which linked worktrees share. */
  commonDir: string;
  objectFormat: string;
  /** Settings of the section `core`. */
  settings: Record<string, string>;
}

async function placesOf(real: GitOptions): Promise<string[]> {
  const flags = ["--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format"];
  const lines = (await gitText(["rev-parse", ...flags], real)).split("\n");
  // A folder's name can hold a line feed.
  return lines.length === flags.length
    ? lines
    : Promise.all(flags.map((flag) => gitText(["rev-parse", flag], real)));
}

async function settingsOf(real: GitOptions): Promise<Record<string, string>> {
  async function read(...args: string[]): Promise<Record<string, string>> {
    const text = await gitText(["config", "-z", ...args], { ...real, mayFindNothing: true });
    return Object.fromEntries(
      text.split("\0").filter(Boolean).map((setting) => {
        const [name = "", value = "true"] = setting.split("\n");
        return [name.slice("core.".length), value];
      }),
    );
  }
  const [content, files] = await Promise.all([
    read("--get-regexp", CONTENT_SETTINGS),
    // Attributes say how lines end. A filter that they name is defined nowhere in the scratch repository.
    read("--path", "--get-regexp", "^core\\.(attributes|excludes)file$"),
  ]);
  const own = join(Deno.env.get("XDG_CONFIG_HOME") || join(homeDir(), ".config"), "git");
  return { attributesfile: join(own, "attributes"), excludesfile: join(own, "ignore"), ...files, ...content };
}

export async function repositoryAt(real: GitOptions): Promise<Repository> {
  const [[top = "", gitDir = "", common = "", objectFormat = ""], settings] = await together([
    placesOf(real),
    settingsOf(real),
  ]);
  return { top, gitDir, commonDir: resolve(real.cwd, common), objectFormat, settings };
}

function configText({ objectFormat, settings }: Repository): string {
  const core = Object.entries(settings).map(([name, value]) =>
    `${name} = "${value.replace(/["\\]/g, "\\$&")}"\n`
  );
  return `[core]\nrepositoryformatversion = 1\n${
    core.join("")
  }[extensions]\nobjectformat = ${objectFormat}\n`;
}

/** Writes a scratch repository with a copy of the index, and returns the options that run git in it. */
export function makeScratch(folder: string, repository: Repository, signal: AbortSignal): GitOptions {
  const { top, gitDir, commonDir } = repository;
  for (const name of ["objects/info", "refs", "info"]) {
    Deno.mkdirSync(join(folder, name), { recursive: true });
  }
  const files = {
    "HEAD": "ref: refs/heads/none\n",
    "config": configText(repository),
    "objects/info/alternates": `"${join(commonDir, "objects").replace(/["\\]/g, "\\$&")}"`,
    "info/attributes": readText(join(commonDir, "info", "attributes")) ?? "",
    "info/exclude": readText(join(commonDir, "info", "exclude")) ?? "",
  };
  for (const [name, text] of Object.entries(files)) Deno.writeTextFileSync(join(folder, name), text);
  for (const { name } of listDir(gitDir).filter(({ name }) => /^(index|sharedindex\.\w+)$/.test(name))) {
    // git reads a file again if it was changed in the same moment as the index, so the copy keeps that time.
    const time = Deno.statSync(join(gitDir, name)).mtime ?? 0;
    Deno.copyFileSync(join(gitDir, name), join(folder, name));
    Deno.utimeSync(join(folder, name), time, time);
  }
  const env = {
    GIT_DIR: folder,
    GIT_COMMON_DIR: folder,
    GIT_WORK_TREE: top,
    GIT_INDEX_FILE: join(folder, "index"),
    // git looks for the person's own config in these.
    HOME: folder,
    XDG_CONFIG_HOME: folder,
    GIT_CONFIG_GLOBAL: join(folder, "none"),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
    GIT_CONFIG_PARAMETERS: "",
    GIT_DIFF_OPTS: "",
  };
  return { cwd: top, signal, env };
}

/** A path in the folder of a scratch repository. */
export function scratchPath({ env }: GitOptions, name: string): string {
  return join(env!.GIT_DIR!, name);
}
