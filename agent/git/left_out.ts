/** Names the files whose content a diff leaves out, in the diff itself and in warnings. */
import { sizeText } from "../../core/attachments.ts";
import { leftOutNotice } from "../../core/review/left_out.ts";
import { oneLine } from "../../core/text.ts";
import { type Change, unquoted } from "./entries.ts";

/** How many files a warning names. */
const MOST_NAMED = 4;

export interface LeftOut {
  change: Omit<Change, "oldId" | "newId">;
  reason: string;
  /** In bytes, if that is the reason. */
  size?: number;
}

/** A name with a space is quoted too, since no later line of its header would say where it ends. */
function prefixed(prefix: string, path: string): string {
  if (path.startsWith('"')) return `"${prefix}${path.slice(1)}`;
  return path.includes(" ") ? `"${prefix}${path}"` : prefix + path;
}

/** The part of a diff that names a file and what happened to it, and has nothing of its content. */
export function headerOf({ change, reason, size }: LeftOut): string {
  const { status, oldMode, newMode, paths: [from = "", to = from] } = change;
  const facts = status === "A"
    ? [`new file mode ${newMode}`]
    : status === "D"
    ? [`deleted file mode ${oldMode}`]
    : [
      ...oldMode === newMode ? [] : [`old mode ${oldMode}`, `new mode ${newMode}`],
      ...from === to ? [] : [`rename from ${from}`, `rename to ${to}`],
    ];
  const notice = leftOutNotice(size ? `${reason}: ${sizeText(size)}` : reason);
  return [`diff --git ${prefixed("a/", from)} ${prefixed("b/", to)}`, ...facts, notice, ""].join("\n");
}

/** One sentence for each reason. */
export function warningsOf(leftOut: LeftOut[]): string[] {
  return [...Map.groupBy(leftOut, ({ reason }) => reason)].map(([reason, all]) => {
    const names = all.slice(0, MOST_NAMED).map(({ change, size }) =>
      oneLine(unquoted(change.paths.at(-1)!), 80) + (size ? ` (${sizeText(size)})` : "")
    );
    const more = all.length > MOST_NAMED ? ` and ${all.length - MOST_NAMED} more` : "";
    return `Left out of the diff (${reason}): ${names.join(", ")}${more}.`;
  });
}
