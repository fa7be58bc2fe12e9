/** An attached diff as terminal text: its chapters, each line with both numbers, and the comments under their lines. */
import type { Comment } from "../../core/requests.ts";
import { pathText, placeText } from "../../core/review/comments.ts";
import { factsOf, type FileDiff, isLockFile } from "../../core/review/diff.ts";
import type { Chapter } from "../../core/review/guide.ts";
import type { CodeLine } from "../../core/review/lines.ts";
import { controlsSpelledOut } from "../../core/text.ts";
import { paint } from "./screen.ts";

export interface ShownComment extends Comment {
  isSent: boolean;
}

const LOOKS = { added: ["green", "+"], removed: ["red", "-"], same: [null, " "] } as const;

export function commentText(path: string, comment: ShownComment): string {
  const head = `You, on ${placeText(path, comment)}${comment.isSent ? "" : ", not sent"}:`;
  return paint("yellow", `${head}\n${comment.text}`.replace(/^/gm, "  ┃ "));
}

function fileText(file: FileDiff, comments: ShownComment[]): string {
  const { path, added, removed, hunks } = file;
  const last = hunks.at(-1)?.at(-1);
  const width = `${Math.max(last?.old ?? 0, last?.new ?? 0)}`.length;
  const byEnd = Map.groupBy(comments, ({ side = "new", to }) => `${side} ${to}`);
  function lineText(line: CodeLine): string[] {
    const [style, sign] = LOOKS[line.change];
    const numbers = [line.old, line.new].map((number) => `${number ?? ""}`.padStart(width)).join(" ");
    const ending = [`old ${line.old}`, `new ${line.new}`].flatMap((end) => byEnd.get(end) ?? []);
    return [
      `${paint("dim", numbers)} ${paint(style, `${sign} ${controlsSpelledOut(line.text)}`)}`,
      ...ending.map((comment) => commentText(path, comment)),
    ];
  }
  const isFolded = isLockFile(file) && !comments.length;
  const facts = [`+${added} -${removed}`, ...factsOf(file), ...isFolded ? ["a lock file, not shown"] : []];
  const lines = isFolded ? [] : hunks.map((hunk) => hunk.flatMap(lineText).join("\n"));
  const ends = new Set(hunks.flat().flatMap((line) => [`old ${line.old}`, `new ${line.new}`]));
  const outside = [...byEnd].flatMap(([end, own]) => ends.has(end) ? [] : own);
  return [
    `${paint("bold", pathText(path))}  ${paint("dim", pathText(facts.join(" · ")))}`,
    lines.join(`\n${paint("dim", "⋮".padStart(width * 2 + 1))}\n`),
    ...outside.map((comment) => commentText(path, comment)),
  ].filter(Boolean).join("\n");
}

/** A chapter's explanation is left out, since its message has just been printed. */
export function diffText(chapters: Chapter[], comments: ShownComment[]): string {
  const byPath = Map.groupBy(comments, ({ path }) => path);
  return chapters.flatMap(({ title, files }) => [
    title && paint("bold", `── ${title}`),
    ...files.map((file) => fileText(file, byPath.get(file.path) ?? [])),
  ]).filter(Boolean).join("\n\n");
}
