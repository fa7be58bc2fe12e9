/** A direct caller that names no session cannot be told from another. So each thread is a session of its own. */
export function anonymousSession(threadId: string): string {
  return `anonymous-${threadId}`;
}
