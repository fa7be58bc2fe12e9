/** Comments on lines: where each is, and how an agent reads it. */
import type { Comment } from "../requests.ts";
import { fenced, spelledOut } from "../text.ts";
import type { Attachment, SentComment } from "../wire.ts";
import type { LineRange } from "./lines.ts";

/** Lines of an attachment. Those of a plan in a prompt have no file. */
export type Place = Omit<Comment, "text" | "sha256"> & { sha256?: string };

/** Equal for two comments on the same lines. */
export function placeKey({ sha256, attachment_id, path, side = "new", from, to }: Place): string {
  return JSON.stringify([sha256, attachment_id, path, side, from, to]);
}

/** Two files of a thread can have the same content. A comment that names no id is on either. */
export function isOn(
  { sha256, attachment_id }: Pick<Place, "sha256" | "attachment_id">,
  file: Partial<Pick<Attachment, "sha256" | "id">>,
): boolean {
  return sha256 === file.sha256 && (attachment_id ?? file.id) === file.id;
}

/** A path on one line, with nothing in it hidden. */
export function pathText(path: string): string {
  return spelledOut(path).replaceAll("\n", "⟨U+000A⟩");
}

export function sideText({ side }: LineRange): string {
  return side === "old" ? " (before the change)" : "";
}

export function placeText(path: string, range: LineRange): string {
  const { from, to } = range;
  return `${pathText(path)}:${from === to ? from : `${from}-${to}`}${sideText(range)}`;
}

export function commentsText(
  comments: Pick<SentComment, "file" | "lines" | "text" | "is_outdated" | keyof LineRange>[],
): string {
  const each = comments.map((comment) =>
    `### ${placeText(comment.file, comment)}${comment.is_outdated ? " (an earlier version)" : ""}\n${
      fenced(comment.lines.join("\n"))
    }\n${comment.text}`
  );
  return comments.length ? ["## Comments", ...each].join("\n\n") : "";
}
