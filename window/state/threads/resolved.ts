import { call } from "../connection/api.ts";

/** Resolves a thread, or reopens it. The server refuses if a message has come after `knownSeq`. */
export async function setResolved(id: string, resolved: boolean, knownSeq?: number): Promise<void> {
  await call("POST /messages/:id/resolve", {
    id,
    query: { fold: true },
    body: { resolved, known_seq: knownSeq },
  });
}
