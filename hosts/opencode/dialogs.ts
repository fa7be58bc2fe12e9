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
  /** The dialog as it stands at this moment. */
  read(): Dialog | Promise<Dialog>;
  answer?: Answerer;
}

const TAKES_NO_ANSWER = "This version of OpenCode takes no answer from a plugin.";

/** The terminal names each question's tab by its heading. */
export function headingNotes(headings: (string | undefined)[]): string[] {
  const label = (i: number): string => headings.length > 1 ? `Heading of question ${i + 1}` : "Heading";
  return headings.flatMap((heading, i) => heading ? `${label(i)}: ${heading}` : []);
}

export class Dialogs {
  readonly #open = new Map<string, { session: string; hide?: () => void }>();

  constructor(readonly sessions: Sessions) {}

  async open(
    { id, sessionID }: Asked,
    kind: Dialog["kind"],
    make: () => Offer | Promise<Offer>,
  ): Promise<void> {
    const { sessions } = this;
    const entry: { session: string; hide?: () => void } = { session: sessionID };
    this.#open.set(id, entry);
    const root = await sessions.list(sessionID);
    if (!root) return;
    const offer = await sessions.attempt(`read ${kind} prompts`, make);
    const read = async (): Promise<Dialog> =>
      await sessions.attempt(`read ${kind} prompts`, () => offer?.read()) ??
        { kind, onlyShown: "Inbox could not read it." };

    const show = (dialog: Dialog): void => {
      // It may have closed while it was read.
      if (this.#open.get(id) !== entry) return;
      entry.hide?.();
      const onlyShown = offer && !offer.answer ? TAKES_NO_ANSWER : dialog.onlyShown;
      entry.hide = sessions.shim.showDialog(root, { ...dialog, onlyShown }, async (given) => {
        // An Allow is for what the person saw. If that is no longer what would happen, they are asked again.
        const now = "allow" in given && given.allow ? await read() : dialog;
        if (JSON.stringify(now) !== JSON.stringify(dialog)) {
          show(now);
          return "gone";
        }
        return await sessions.attempt(`answer ${kind} prompts`, () => offer?.answer?.(given)) ??
          "unconfirmed";
      });
    };
    show(await read());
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
