/** Threads as a table for the terminal. */
import { onMachine } from "../../core/machines/names.ts";
import { sessionLabel, turnText } from "../../core/sessions/text.ts";
import { ageText, oneLine } from "../../core/text.ts";
import type { Far, Row, Section, SectionId } from "../../core/wire.ts";
import { columns, fit, paint, widest } from "./screen.ts";

/** In each section. */
export const LISTED_ROWS = 200;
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
  /** A second line: where a search found it, or how a conversation stands. */
  excerpt?: string;
}

/** The subject's column takes what is left. In a narrow terminal the last columns go first. */
const COLUMNS: { text(line: Line): string; most: number }[] = [
  { text: ({ id }) => id, most: 100 },
  { text: ({ subject }) => subject, most: 500 },
  { text: ({ at }) => ageText(new Date(at), Date.now()), most: 12 },
  { text: ({ project }) => project, most: 24 },
  { text: ({ agent }) => agent, most: 30 },
  { text: ({ branch }) => branch ?? "", most: 20 },
];

function awayMark({ away }: Far): string {
  return away ? "[away] " : "";
}

function standingText({ prompts, turn, last_line }: Row): string | undefined {
  return prompts?.[0]?.title ?? (turn && turnText(turn) || last_line);
}

function threadLine(row: Row): Line {
  const { short_id, thread_id, subject, last_at, project, author: { name, branch }, session_title } = row;
  return {
    id: short_id ?? thread_id,
    subject: awayMark(row) +
      (row.undelivered && row.section !== "sent" ? `[not delivered] ${subject}` : subject),
    at: row.waiting_since ?? last_at,
    project: onMachine(row.machine, project.name),
    agent: row.kind === "conversation" ? name : sessionLabel({ name, title: session_title ?? null }),
    branch,
    excerpt: row.match?.excerpt ?? standingText(row),
  };
}

function widthsFor(rows: Line[]): number[] {
  const widths = COLUMNS.map(({ text, most }) => Math.min(most, widest(rows.map(text))));
  const subject = widths[1] ?? 0;
  const left = (): number => widths.reduce((rest, width) => rest - width - GAP.length, columns() + subject);
  while (widths.length > 2 && left() < Math.min(subject, LEAST_SUBJECT)) widths.pop();
  return widths.with(1, Math.max(1, Math.min(subject, left())));
}

export function sectionsText(listed: Section[]): string {
  const sections = listed.filter(({ total }) => total).map((each) => ({
    ...each,
    lines: each.threads.map(threadLine),
  }));
  const widths = widthsFor(sections.flatMap(({ lines }) => lines));
  const line = (row: Line): string =>
    GAP +
    widths.map((width, i) => paint(i === 1 ? null : "dim", fit(COLUMNS[i]?.text(row) ?? "", width))).join(GAP)
      .trimEnd();
  const blocks = sections.map(({ id, label, total, lines }) =>
    [
      paint(COLOURS[id] ?? "bold", `${label} (${total})`),
      ...lines.flatMap((
        row,
      ) => [
        line(row),
        ...row.excerpt ? [paint("dim", GAP + GAP + oneLine(row.excerpt, Math.max(20, columns() - 4)))] : [],
      ]),
      ...(total > lines.length ? [paint("dim", `${GAP}and ${total - lines.length} more`)] : []),
    ].join("\n")
  );
  return blocks.join("\n\n");
}
