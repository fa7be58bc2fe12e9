/** How many bytes the UTF-8 sequence at that place has. It is 0 if none starts there. */
function sequenceAt(bytes: Uint8Array, at: number): number {
  const [first, second] = [bytes[at]!, bytes[at + 1] ?? 0];
  if (first < 0x80) return 1;
  const length = first < 0xc2 || first > 0xf4 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  const [least, most] = [
    { 0xe0: 0xa0, 0xf0: 0x90 }[first] ?? 0x80,
    { 0xed: 0x9f, 0xf4: 0x8f }[first] ?? 0xbf,
  ];
  for (let i = 2; i < length; i++) if ((bytes[at + i] ?? 0) >> 6 !== 2) return 0;
  return second >= least && second <= most ? length : 0;
}

/**
 * The text of a file under review. Each byte that is not UTF-8 is spelled out, such as ⟨E9⟩. A decoder would give the same sign for
 * all of them, and a changed line in Latin-1 or Shift-JIS would then look the same on both sides.
 */
export function reviewText(bytes: Uint8Array, options?: TextDecoderOptions): string {
  const decoder = new TextDecoder("utf-8", options);
  const pieces: string[] = [];
  let start = 0;
  for (let at = 0, length; at < bytes.length; at += length || 1) {
    if ((length = sequenceAt(bytes, at))) continue;
    pieces.push(decoder.decode(bytes.subarray(start, at)), `⟨${bytes[at]!.toString(16).toUpperCase()}⟩`);
    start = at + 1;
  }
  return pieces.join("") + decoder.decode(bytes.subarray(start));
}
