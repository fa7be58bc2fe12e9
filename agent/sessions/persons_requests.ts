/** What the person asks of a shim's sessions. Only this decides whether a request may pass to the host. */
import { messageOf } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Handlers } from "../../core/rpc/peer.ts";
import { commandForm } from "../../core/sessions/control.ts";
import type { Control, ShimMethods } from "../../core/sessions/report.ts";
import { oneLine } from "../../core/text.ts";
import { showPane } from "../../system/tmux.ts";
import type { ControlledHost } from "../delivery/protocol.ts";
import type { LiveSessions } from "./live_sessions.ts";
import type { SessionRecord } from "./session_record.ts";

const ANSWERED = "Your answer was handed over, and is not confirmed. Look at its terminal.";

export function personsRequests(live: LiveSessions): Handlers<ShimMethods> {
  const { controlled, connection, host: profile } = live.options;

  function recordOf(session: string): SessionRecord {
    const record = live.get(session);
    if (record) return record;
    throw new Error("The session has closed.");
  }

  function hostFor(session: string, control: Control, expires = Infinity): ControlledHost {
    if (Date.now() > expires) throw new Error("The request took too long to arrive.");
    if (live.controlsOf(recordOf(session)).includes(control)) return controlled()!;
    throw new Error("The session cannot do that.");
  }

  return {
    dialog: ({ id }) => live.findDialog(id)?.[1].content ?? null,
    async answer({ id, answer, expires }) {
      const [[key, dialog] = [], host] = [live.findDialog(id), controlled()];
      if (!key || !dialog || dialog.onlyShown === ANSWERED || Date.now() > expires) return "gone";
      if (dialog.onlyShown || !host) return "not_answerable";
      // A dialog takes only one answer. If the host does not close it afterwards, it is still shown but cannot be answered.
      dialog.onlyShown = ANSWERED;
      const outcome = await host.answer(key, answer, expires).catch((error): "unconfirmed" => {
        connection.log(`${profile?.id} failed at a prompt's answer: ${messageOf(error)}`);
        return "unconfirmed";
      });
      live.changeDialog(key, (dialogs) => outcome === "unconfirmed" || dialogs.delete(key));
      return outcome;
    },
    steps: ({ session, after }) => recordOf(session).steps.changesAfter(after),
    async interrupt({ session, knownSince, expires }) {
      const [host, { turn }] = [hostFor(session, "interrupt", expires), recordOf(session)];
      if (!turn || (knownSince !== undefined && !turn.times.has(knownSince))) return false;
      return await host.interrupt(session, turn.id);
    },
    async commands({ session }) {
      const all = await hostFor(session, "commands").commands(session);
      const typable = all.filter(({ name }) =>
        name.length < LIMITS.name && commandForm(`/${name}`)?.name === name
      );
      const distinct = [...new Map(typable.map((each) => [each.name, each])).values()].slice(
        0,
        LIMITS.commands,
      );
      return {
        commands: distinct.map(({ name, description = "" }) => ({
          name,
          description: oneLine(description, 200),
        })),
      };
    },
    command: ({ session, name, arguments: args, expires }) =>
      hostFor(session, "commands", expires).runCommand(session, name, args),
    async changes({ session, base, reviewed }, { signal }) {
      const { storeGitDiff } = await import("../git/store_diff.ts");
      const { worktree } = live.options.workspaces.of(recordOf(session).cwd);
      return await storeGitDiff(connection, worktree, { base, reviewed }, signal);
    },
    async jump({ session }) {
      const { tmux } = recordOf(session);
      if (!tmux) throw new Error("Its pane is not known.");
      await showPane(tmux.server, tmux.pane);
    },
  };
}
