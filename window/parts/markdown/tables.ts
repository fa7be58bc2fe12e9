/** Marks the tables that are wider than their room, which the style sheet cannot tell. */

/** A first column that takes more of the room than this would leave too little for the others to scroll in. */
const WIDEST_HELD_COLUMN = 0.55;

function mark(frame: Element): void {
  const isWide = frame.scrollWidth > frame.clientWidth;
  frame.classList.toggle("wide", isWide);
  const first = frame.querySelector("th")?.offsetWidth ?? 0;
  frame.classList.toggle("holds-column", isWide && first <= frame.clientWidth * WIDEST_HELD_COLUMN);
}

/** Returns the function that stops it. */
export function watchTables(root: Element): () => void {
  const frames = root.querySelectorAll(".table");
  if (!frames.length) return () => {};
  // A mark changes sizes, which inside the observer's own call is an error.
  const observer = new ResizeObserver(() => requestAnimationFrame(() => frames.forEach(mark)));
  observer.observe(root);
  return () => observer.disconnect();
}
