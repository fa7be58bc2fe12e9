/** A message's `:::chapter` blocks, which put the files of its diff in the agent's order. */
import { isDiff } from "../attachments.ts";
import { type Block, findBlocks } from "../questions/blocks.ts";
import { oneLine, trimNewlines } from "../text.ts";
import type { Attachment } from "../wire.ts";
import type { FileDiff } from "./diff.ts";

export interface Chapter {
  /** Empty for the one chapter of a diff that has no guide. */
  title: string;
  /** Markdown, without the items that only name a file. */
  text: string;
  files: FileDiff[];
}

const ITEM = /^(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ x]\]\s+)?(\S.*)/is;
/** A name in backticks, in bold or as a link's text, or what comes before a remark. */
const NAME = /^(?:\*\*)?`([^`]+)`(?:\*\*)?|^\*\*([^*]+)\*\*|^\[([^\]]+)\]\([^)]*\)|^(.+?)(?= [—–(-]|: |:\d)/;

export function chapterBlocks(body: string): Block[] {
  return /chapter/i.test(body) ? findBlocks(body).blocks.filter(({ name }) => name === "chapter") : [];
}

export function chapterTitle({ title }: Block, index: number): string {
  return title || `Chapter ${index + 1}`;
}

/** The diff that a message's chapters are about. The one that git made comes last. */
export function guidedDiff(attachments: Attachment[]): Attachment | undefined {
  return attachments.findLast(isDiff);
}

/** The file that a list item names, and whether the item says no more than that. */
function fileNamed(item: string, byPath: Map<string, FileDiff>): { file?: FileDiff; isBare: boolean } {
  const find = (name = ""): FileDiff | undefined =>
    byPath.get(name) ?? byPath.get(name.replaceAll("\\", "/").replace(/^\.\//, ""));
  const [matched, ...names] = NAME.exec(item) ?? [];
  const whole = find(item);
  return { file: whole ?? find(names.find(Boolean)), isBare: whole !== undefined || matched === item };
}

/** Every file is in exactly one chapter: the first that names it, or else a last one. */
export function readGuide(body: string, files: FileDiff[]): { chapters: Chapter[]; warnings: string[] } {
  const byPath = new Map([
    ...files.map((file) => [file.oldPath ?? file.path, file] as const),
    ...files.map((file) => [file.path, file] as const),
  ]);
  const left = new Set(files);
  const warnings: string[] = [];
  const chapters = chapterBlocks(body).map((block, i): Chapter => {
    const named: FileDiff[] = [];
    const kept = block.lines.filter(({ number, text, fenced }) => {
      const item = fenced ? undefined : ITEM.exec(text.trim())?.[1];
      if (!item) return true;
      const { file, isBare } = fileNamed(item, byPath);
      if (!file) warnings.push(`Line ${number}: "${oneLine(item, 100)}" names no file of the diff.`);
      if (!file || !left.delete(file)) return true;
      named.push(file);
      return !isBare;
    });
    const text = trimNewlines(kept.map((line) => line.text).join("\n"));
    return { title: chapterTitle(block, i), text, files: named };
  });
  if (left.size) chapters.push({ title: chapters.length ? "Other changes" : "", text: "", files: [...left] });
  return { chapters, warnings };
}
