/** The line that a diff has in place of a file's content. `git apply` reads "Files … differ" as missing content, and so makes no empty file. */

/** `reason` is a few words on one line, such as "behind a git filter". */
export function leftOutNotice(reason: string): string {
  return `Files that are left out (${reason}) may differ`;
}

export function leftOutReasonIn(section: string): string | undefined {
  return /\nFiles that are left out \((.{1,200})\) may differ\n/.exec(section)?.[1];
}
