/**
 * The line that a diff has in place of the content of a file behind a git filter. By its first and last word, `git apply`
 * knows that content is missing, and so does not make an empty file.
 */
export const FILTERED_NOTICE = "Files behind a git filter are left out. This one may differ";
