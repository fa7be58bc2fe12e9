/** What one request to the model took, as both OpenCodes count it. */
export interface Tokens {
  input: number;
  output: number;
  reasoning: number;
  cache: { read: number; write: number };
}

/** How much of the context is in use after that request. The terminal shows the same sum. */
export function contextTokens({ input, output, reasoning, cache }: Tokens): number {
  return input + output + reasoning + cache.read + cache.write;
}
