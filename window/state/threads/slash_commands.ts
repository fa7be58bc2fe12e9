/** What a draft that starts with a slash is: one of the session's own commands, the start of one, or text. */
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { asTextWarning, commandForm, commandIn, type TypedCommand } from "../../../core/sessions/control.ts";
import type { SessionCommand } from "../../../core/sessions/report.ts";
import type { SessionSummary } from "../../../core/sessions/wire.ts";
import { call } from "../connection/api.ts";
import { Fetched } from "../connection/fetched.ts";
import { sessionsOn } from "../lists/sessions.ts";
import type { Editor } from "./editor.ts";

export class SlashCommands {
  /** The live session that gets the words, if there is just one. */
  readonly session: ReadonlySignal<SessionSummary | undefined> = computed(() => {
    const [reader, other] = this.editor.readersOf(...this.editor.targets.value);
    return other
      ? undefined
      : sessionsOn(this.editor.machine).find(({ session }) => session === reader?.session);
  });
  readonly list: Fetched<SessionCommand[]> = new Fetched(async () => {
    const { id, can } = this.session.peek() ?? {};
    return id && can?.includes("commands") ? (await call("GET /sessions/:id/commands", { id })).commands : [];
  });
  readonly isRunning: Signal<boolean> = signal(false);

  constructor(readonly editor: Editor) {}

  get text(): string {
    return this.editor.unsent.draft.value.value.text;
  }

  get #known(): SessionCommand[] {
    return this.session.value?.can.includes("commands") && this.list.last.value || [];
  }

  /** The commands that fit while a name is being typed. Those that start with it come first. */
  get offered(): SessionCommand[] {
    const [, typed] = /^\/(\S*)$/.exec(this.text.toLowerCase()) ?? [];
    if (typed === undefined) return [];
    const placeIn = ({ name }: SessionCommand): number => name.toLowerCase().indexOf(typed);
    return this.#known.filter((each) => placeIn(each) >= 0)
      .sort((a, b) => Math.sign(placeIn(a)) - Math.sign(placeIn(b)) || a.name.localeCompare(b.name));
  }

  /** The command that Send would run in place of sending the words. */
  get chosen(): TypedCommand | undefined {
    return commandIn(this.text, this.#known);
  }

  /** Why words that look like a command would go as text. */
  get warning(): string | undefined {
    const [typed, session, { last, failure }] = [commandForm(this.text), this.session.value, this.list];
    if (!typed || this.chosen || this.offered.length || !(last.value || failure.value)) return undefined;
    return asTextWarning(session, failure.value);
  }
}
