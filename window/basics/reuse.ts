/** Keeps the old object where nothing changed, so that its component is not drawn again. */
export function reuse<T>(before: T[], after: T[], idOf: (item: T) => string): T[] {
  const known = new Map(before.map((item) => [idOf(item), item]));
  return after.map((item) => {
    const old = known.get(idOf(item));
    return old && JSON.stringify(old) === JSON.stringify(item) ? old : item;
  });
}
