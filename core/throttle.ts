/** Hands the first item on at once, and later ones together, at most once in each interval. */
export function throttle<T>(interval: number, handle: (items: T[]) => void): (item: T) => void {
  const items: T[] = [];
  let resting = false;
  function flush(): void {
    resting = items.length > 0;
    if (!resting) return;
    setTimeout(flush, interval);
    handle(items.splice(0));
  }
  return (item) => {
    items.push(item);
    if (!resting) flush();
  };
}
