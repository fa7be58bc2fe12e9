export function threadUrl(base: string, threadId: string): string {
  return `${base}/#thread=${threadId}`;
}
