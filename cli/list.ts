import { callAsPerson } from "../client/person.ts";
import { ageText } from "../core/text.ts";
import type { Row, SectionId, ThreadList } from "../core/wire.ts";
import { dataDir } from "../system/folders.ts";
import { type Args, type Ending, EXIT, printJson, say } from "./command.ts";
import { columns, fit, paint, widest } from "./screen.ts";

const ROWS = { quiet: 10, other: 200 };
const GAP = "  ";
const LEAST_SUBJECT = 24;
const COLOURS: Partial<Record<SectionId, "red" | "yellow">> = { stopped: "red", holding: "yellow" };

/** The subject's column takes what is left. In a narrow terminal the last columns go first. */
const COLUMNS: { text(row: Row): string; most: number }[] = [
  { text: (row) => row.short_id ?? row.thread_id, most: 30 },
  {
    text: (row) => row.undelivered && row.section !== "sent" ? `[not delivered] ${row.subject}` : row.subject,
    most: 500,
  },
  { text: (row) => ageText(new Date(row.last_at), Date.now()), most: 12 },
  { text: (row) => row.project.name, most: 18 },
  { text: (row) => row.author.name, most: 14 },
  { text: (row) => row.author.branch ?? "", most: 20 },
];

function widthsFor(rows: Row[]): number[] {
  const widths = COLUMNS.map(({ text, most }) => Math.min(most, widest(rows.map(text))));
  const subject = widths[1] ?? 0;
  const left = (): number => widths.reduce((rest, width) => rest - width - GAP.length, columns() + subject);
  while (widths.length > 2 && left() < Math.min(subject, LEAST_SUBJECT)) widths.pop();
  return widths.with(1, Math.max(1, Math.min(subject, left())));
}

export async function run(args: Args): Promise<Ending> {
  const list = await callAsPerson<ThreadList>(dataDir(), `threads?short_ids=true&limit=${ROWS.other}`);
  if (args.flag("json")) {
    printJson(list);
    return EXIT.ok;
  }
  const sections = list.sections.filter(({ total }) => total);
  sections.find(({ id }) => id === "quiet")?.threads.splice(ROWS.quiet);
  const widths = widthsFor(sections.flatMap(({ threads }) => threads));
  const line = (row: Row): string =>
    GAP +
    widths.map((width, i) => paint(i === 1 ? null : "dim", fit(COLUMNS[i]?.text(row) ?? "", width))).join(GAP)
      .trimEnd();
  const blocks = sections.map(({ id, label, total, threads }) =>
    [
      paint(COLOURS[id] ?? "bold", `${label} (${total})`),
      ...threads.map(line),
      ...(total > threads.length ? [paint("dim", `${GAP}and ${total - threads.length} more`)] : []),
    ].join("\n")
  );
  if (blocks.length) console.log(blocks.join("\n\n"));
  else say('The Inbox is empty. "inbox connect" sets your agents up.');
  return EXIT.ok;
}
