/** OpenCode's open dialogs, each shown under the session at its root. */
import type { Dialog } from "../../core/sessions/report.ts";
import { withinLimits } from "../../core/sessions/within_limits.ts";
import type { Answerer } from "../shim_client.ts";
import { showCard } from "../show_card.ts";
import type { Sessions } from "./sessions.ts";

/** OpenCode's id for a dialog, which it never uses again, and the session that waits on it. */
export interface Asked {
  id: string;
  sessionID: string;
}

/** A dialog, and how to give OpenCode the person's answer. An error there means that its API has changed. */
export interface Offer {
  /** The dialog as it stands at this moment. */
  read(): Dialog;
  answer?: Answerer;
  /** Closes the dialog as Esc does. It is left out where an interruption does that by itself. */
  dismiss?(): Promise<unknown>;
  /** The file, if all that the dialog asks is to read one. */
  readsFile?: string;
}

interface Entry {
  session: string;
  root?: string;
  offer?: Offer;
  hide?(): void;
}

const TAKES_NO_ANSWER = "This version of OpenCode takes no answer from a plugin.";

/** The terminal names each question's tab by its heading. */
export function headingNotes(headings: (string | undefined)[]): string[] {
  const label = (i: number): string => headings.length > 1 ? `Heading of question ${i + 1}` : "Heading";
  return headings.flatMap((heading, i) => heading ? `${label(i)}: ${heading}` : []);
}

export class Dialogs {
  readonly #open = new Map<string, Entry>();

  constructor(readonly sessions: Sessions) {}

  async open(
    { id, sessionID }: Asked,
    kind: Dialog["kind"],
    make: () => Offer,
  ): Promise<void> {
    const { sessions } = this;
    const entry: Entry = { session: sessionID };
    this.#open.set(id, entry);
    const root = await sessions.list(sessionID);
    if (!root) return;
    const offer = await sessions.attempt(`read ${kind} prompts`, make);
    Object.assign(entry, { root, offer });
    if (offer && await this.#allowIfAttached(offer)) return;
    // The dialog may have closed while its session was looked up.
    if (this.#open.get(id) !== entry) return;
    async function draw(): Promise<Dialog> {
      // The shim bounds a dialog too, but never gets one that is over the limit of a line.
      const dialog =
        await sessions.attempt(`read ${kind} prompts`, () => offer && withinLimits(offer.read())) ??
          { kind, onlyShown: "Inbox could not read it." };
      return offer && !offer.answer ? { ...dialog, onlyShown: TAKES_NO_ANSWER } : dialog;
    }
    entry.hide = showCard(
      sessions.shim,
      root,
      draw,
      async (given) =>
        await sessions.attempt(`answer ${kind} prompts`, () => offer?.answer?.(given)) ?? "unconfirmed",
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

  /** Dismisses the dialogs of a session and of its subagents. */
  async dismissAllUnder(root: string): Promise<void> {
    const offers = [...this.#open.values()].filter((entry) => entry.root === root).map(({ offer }) => offer);
    for (const offer of offers) {
      await this.sessions.attempt("close a stopped turn's prompts", () => offer?.dismiss?.());
    }
  }

  /** A rule of OpenCode's for the folder of attached files would follow links, and also let commands and edits in. */
  async #allowIfAttached({ readsFile, answer }: Offer): Promise<boolean> {
    if (!readsFile || !answer || !await this.sessions.shim.mayRead(readsFile)) return false;
    const allow = (): Promise<unknown> => answer({ allow: true, reason: "" });
    return await this.sessions.attempt("answer permission prompts", allow) !== undefined;
  }
}
