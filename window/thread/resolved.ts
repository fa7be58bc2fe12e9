import { routeTo } from "../../core/machines/names.ts";
import { post } from "../connection/api.ts";

/** Resolves a thread, or reopens it. The server refuses if a message has come after `knownSeq`. */
export async function setResolved(id: string, resolved: boolean, knownSeq?: number): Promise<void> {
  await post(`${routeTo("messages", id)}/resolve?fold=true`, { resolved, known_seq: knownSeq });
}
