/** The window never goes elsewhere by itself while the person types, so that no sentence is cut in two. */

let inputs = 0;

export function noteTyping(): void {
  inputs++;
}

/** Returns a function that says whether the person has typed since this call. */
export function watchTyping(): () => boolean {
  const before = inputs;
  return () => inputs !== before;
}
