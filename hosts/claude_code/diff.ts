/** A change of text as a diff of one hunk. It leaves out no line, since the person allows what they see. */
export function diffOf(path: string, before: string, after: string): string {
  // A final newline is shown, as an empty line, only where it is part of the change.
  const bothEnd = [before, after].every((text) => !text || text.endsWith("\n"));
  const linesOf = (text: string): string[] => text ? (bothEnd ? text.slice(0, -1) : text).split("\n") : [];
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  return [
    `--- ${path}`,
    `+++ ${path}`,
    ...old.slice(0, head).map((line) => ` ${line}`),
    ...old.slice(head, old.length - tail).map((line) => `-${line}`),
    ...fresh.slice(head, fresh.length - tail).map((line) => `+${line}`),
    ...old.slice(old.length - tail).map((line) => ` ${line}`),
  ].join("\n");
}
