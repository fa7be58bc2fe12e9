import { callAsPerson } from "../client/person.ts";
import { sessionLabel, type SessionWait, waitsOf } from "../core/sessions/wire.ts";
import { ageText } from "../core/text.ts";
import type { Row, SectionId, ThreadList } from "../core/wire.ts";
import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, printJson, say } from "./command.ts";
import { columns, fit, paint, widest } from "./screen.ts";
import { readSessions } from "./session_text.ts";

const ROWS = { quiet: 10, other: 200 };
const GAP = "  ";
const LEAST_SUBJECT = 24;
const COLOURS: Partial<Record<SectionId, "red" | "yellow">> = { stopped: "red", holding: "yellow" };

interface Line {
  id: string;
  subject: string;
  at: string;
  project: string;
  agent: string;
  branch: string | null;
}

/** The subject's column takes what is left. In a narrow terminal the last columns go first. */
const COLUMNS: { text(line: Line): string; most: number }[] = [
  { text: ({ id }) => id, most: 30 },
  { text: ({ subject }) => subject, most: 500 },
  { text: ({ at }) => ageText(new Date(at), Date.now()), most: 12 },
  { text: ({ project }) => project, most: 18 },
  { text: ({ agent }) => agent, most: 30 },
  { text: ({ branch }) => branch ?? "", most: 20 },
];

function threadLine(row: Row): Line {
  const { short_id, thread_id, subject, last_at: at, project, author: { name, branch }, session_title } = row;
  return {
    id: short_id ?? thread_id,
    subject: row.undelivered && row.section !== "sent" ? `[not delivered] ${subject}` : subject,
    at,
    project: project.name,
    agent: sessionLabel({ name, title: session_title ?? null }),
    branch,
  };
}

function waitLine({ session, prompt, subject, at }: SessionWait): Line {
  const { project, branch } = session;
  return {
    id: prompt ? "prompt" : "turn",
    subject,
    at,
    project: project.name,
    agent: sessionLabel(session),
    branch,
  };
}

function widthsFor(rows: Line[]): number[] {
  const widths = COLUMNS.map(({ text, most }) => Math.min(most, widest(rows.map(text))));
  const subject = widths[1] ?? 0;
  const left = (): number => widths.reduce((rest, width) => rest - width - GAP.length, columns() + subject);
  while (widths.length > 2 && left() < Math.min(subject, LEAST_SUBJECT)) widths.pop();
  return widths.with(1, Math.max(1, Math.min(subject, left())));
}

export async function run(args: Args): Promise<Ending> {
  const list = await callAsPerson<ThreadList>(dataDir(), `threads?short_ids=true&limit=${ROWS.other}`);
  const sessions = await readSessions(dataDir());
  if (args.flag("json")) {
    printJson({ ...list, sessions });
    return EXIT.ok;
  }
  const sections = list.sections.map(({ id, label, total, threads }) => {
    const waits = waitsOf(sessions).filter(({ section }) => section === id).map(waitLine);
    const lines = [...waits, ...threads.slice(0, id === "quiet" ? ROWS.quiet : undefined).map(threadLine)];
    return { id, label, total: total + waits.length, lines };
  }).filter(({ total }) => total);
  const widths = widthsFor(sections.flatMap(({ lines }) => lines));
  const line = (row: Line): string =>
    GAP +
    widths.map((width, i) => paint(i === 1 ? null : "dim", fit(COLUMNS[i]?.text(row) ?? "", width))).join(GAP)
      .trimEnd();
  const blocks = sections.map(({ id, label, total, lines }) =>
    [
      paint(COLOURS[id] ?? "bold", `${label} (${total})`),
      ...lines.map(line),
      ...(total > lines.length ? [paint("dim", `${GAP}and ${total - lines.length} more`)] : []),
    ].join("\n")
  );
  if (blocks.length) console.log(blocks.join("\n\n"));
  else say('The Inbox is empty. "inbox connect" sets your agents up.');
  return EXIT.ok;
}
