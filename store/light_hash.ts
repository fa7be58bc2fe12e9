import fnv1a from "@sindresorhus/fnv1a";

/** 64 bits in hex, to tell texts apart where nobody chooses them to collide. Loading node:crypto would slow a start. */
export function lightHash(text: string): string {
  return fnv1a(text, { size: 64 }).toString(16);
}
