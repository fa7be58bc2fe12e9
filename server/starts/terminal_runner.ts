/**
 * The supervisor's running of hosts. The Worker names a host, a folder, a branch and a session, and each is checked here. The
 * program, its flags and its environment come from the host's descriptor and the person's own files.
 */
import { InboxError, invalid } from "../../core/errors.ts";
import type {
  Launcher,
  Opened,
  TerminalLook,
  TerminalOffer,
  TerminalPlace,
  TerminalRequest,
  Terminals,
} from "../../core/sessions/terminals.ts";
import { commandsPath } from "../../store/commands.ts";
import { isWithin } from "../../system/files.ts";
import { onPath } from "../../system/on_path.ts";
import { checkedBranch, checkedFolder, checkedId, checkedSession, usableFolder } from "./checks.ts";
import { inLoginShell } from "./login_shell.ts";
import { SOCKETS, Tmux } from "./tmux.ts";
import { addWorktree, isInRepository, removeIfUntouched } from "./worktree.ts";

export class TerminalRunner implements Terminals {
  readonly #tmux: Tmux;
  /** git cannot change one repository's worktrees twice at once. */
  #lastGit: Promise<unknown> = Promise.resolve();

  constructor(readonly dir: string, readonly launchers: Launcher[]) {
    this.#tmux = new Tmux(dir);
  }

  async offer(folders: string[]): Promise<TerminalOffer> {
    const hosts: TerminalOffer["hosts"] = [];
    const obstacle = this.#obstacle();
    for (const { id, title, whyNot } of obstacle ? [] : this.launchers) {
      if (!await whyNot(this.dir)) hosts.push({ id, title });
    }
    const noHost =
      'No agent that Inbox can start is connected here without --watch-only. Run "inbox connect".';
    return {
      hosts,
      folders: folders.filter((path) => usableFolder(path, this.dir))
        .map((path) => ({ path, is_repository: isInRepository(path) })),
      unavailable: obstacle ?? (hosts.length ? null : noHost),
    };
  }

  async open(request: TerminalRequest): Promise<Opened> {
    const launcher = this.launchers.find(({ id }) => id === request.host);
    if (!launcher) {
      const titles = new Intl.ListFormat("en-GB").format(this.launchers.map(({ title }) => title));
      throw new InboxError("not_supported", `Inbox can start only ${titles}.`);
    }
    const reason = this.#obstacle() ?? await launcher.whyNot(this.dir);
    if (reason) throw new InboxError("not_supported", reason);
    const [id, folder] = [checkedId(request.id), checkedFolder(request.folder, this.dir)];
    const branch = request.branch === undefined ? undefined : checkedBranch(request.branch);
    if (branch && !isInRepository(folder)) throw invalid("worktree", "That folder is in no git repository.");
    const resumed = request.session === undefined ? undefined : checkedSession(request.session);
    const place = branch ? await this.#inTurn(() => addWorktree({ id, folder, branch }, this.dir)) : folder;
    try {
      const cwd = checkedFolder(place, this.dir);
      const { command, env, session } = await launcher.opening(id, cwd, resumed);
      await this.#tmux.open(id, inLoginShell(cwd, env, command));
      return { cwd, session };
    } catch (error) {
      await this.#removeWorktree({ id, folder, branch });
      throw error;
    }
  }

  async look(id: string): Promise<TerminalLook> {
    return this.#obstacle() ? { isRunning: false, screen: "" } : await this.#tmux.look(checkedId(id));
  }

  async release(id: string): Promise<void> {
    if (!this.#obstacle()) await this.#tmux.release(checkedId(id));
  }

  async close(place: TerminalPlace): Promise<void> {
    if (this.#obstacle()) return;
    await this.#tmux.close(checkedId(place.id));
    await this.#removeWorktree(place);
  }

  #obstacle(): string | undefined {
    if (Deno.build.os === "windows") {
      return "Starting a session needs tmux, which Windows does not have. Run Inbox in WSL, or join a machine that has it.";
    }
    if (!onPath("tmux")) return "Starting a session needs tmux. Install it on that machine.";
    // The Worker could otherwise write the shell's profile, or speak to tmux.
    if (!commandsPath(this.dir) || isWithin(SOCKETS, this.dir)) {
      return `Starting a session needs a home folder, and both it and ${SOCKETS} have to lie outside the data folder.`;
    }
  }

  async #removeWorktree({ id, folder: given, branch }: TerminalPlace): Promise<void> {
    const folder = usableFolder(given, this.dir);
    if (!folder || branch === undefined) return;
    await this.#inTurn(() => removeIfUntouched({ id, folder, branch: checkedBranch(branch) }));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#lastGit.then(work);
    this.#lastGit = Promise.allSettled([result]);
    return result;
  }
}
