interface Bytes<Part> {
  length: number;
  indexOf(text: string, from: number): number;
  subarray(start: number, end: number): Part;
}

/** The parts of a patch that each start with a file's header. No line of a file's content can look like one. */
export function splitByFile<Part>(patch: Bytes<Part>): Part[] {
  const parts: Part[] = [];
  for (let start = 0, end; start < patch.length; start = end) {
    end = patch.indexOf("\ndiff --git ", start) + 1 || patch.length;
    parts.push(patch.subarray(start, end));
  }
  return parts;
}
