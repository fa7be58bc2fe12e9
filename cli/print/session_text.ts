/** Live sessions for the terminal. */
import { asPerson } from "../../client/person.ts";
import { onMachine } from "../../core/machines/names.ts";
import { sessionLabel } from "../../core/sessions/text.ts";
import type { Session } from "../../core/sessions/wire.ts";
import { oneLine } from "../../core/text.ts";
import { paint } from "./screen.ts";

export async function readSessions(dir: string): Promise<Session[]> {
  return (await asPerson(dir)("GET /sessions", { query: { machines: true } })).sessions;
}

export function sessionHead(session: Session): string {
  const place = [onMachine(session.machine, session.project.name), session.branch].filter(Boolean).join(
    " on ",
  );
  return `${paint("bold", oneLine(sessionLabel(session), 100))}  ${
    paint("dim", oneLine(place, 80) + (session.away ? ", away" : ""))
  }`;
}
