/** OpenCode's open dialogs, each shown under the session at its root. */
import type { Dialog } from "../../core/sessions/report.ts";
import type { Answerer } from "../shim_client.ts";
import type { Sessions } from "./sessions.ts";

/** OpenCode's id for a dialog, which it never uses again, and the session that waits on it. */
export interface Asked {
  id: string;
  sessionID: string;
}

/** A dialog, and how to give OpenCode the person's answer. An error there means that its API has changed. */
export interface Offer {
  dialog: Dialog;
  answer?: Answerer;
}

export function withoutAnswer(dialog: Dialog): Offer {
  return { dialog: { ...dialog, onlyShown: "This version of OpenCode takes no answer from a plugin." } };
}

export class Dialogs {
  readonly #open = new Map<string, { session: string; hide?: () => void }>();

  constructor(readonly sessions: Sessions) {}

  async open({ id, sessionID }: Asked, kind: Dialog["kind"], read: () => Offer): Promise<void> {
    const { sessions } = this;
    const entry: { session: string; hide?: () => void } = { session: sessionID };
    this.#open.set(id, entry);
    const { dialog, answer }: Offer = await sessions.attempt(`read ${kind} prompts`, read) ??
      { dialog: { kind, onlyShown: "Inbox could not read it." } };
    const root = await sessions.list(sessionID);
    // It may have closed during the look-up.
    if (!root || this.#open.get(id) !== entry) return;
    entry.hide = sessions.shim.showDialog(
      root,
      dialog,
      answer &&
        (async (given) =>
          await sessions.attempt(`answer ${kind} prompts`, () => answer(given)) ?? "unconfirmed"),
    );
  }

  close(id = ""): void {
    this.#open.get(id)?.hide?.();
    this.#open.delete(id);
  }

  /** An interrupted turn leaves its dialogs unsettled, though nothing waits on them any more. */
  closeAllOf(session: string): void {
    for (const [id, entry] of this.#open) if (entry.session === session) this.close(id);
  }
}
