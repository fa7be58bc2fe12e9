/**
 * The line that a diff has in place of a filtered file's content. `git apply` reads "Files … differ" as missing
 * content, and so does not make an empty file.
 */
export const FILTERED_NOTICE = "Files behind a git filter are left out. This one may differ";
