/** The kinds of post in a thread. */
import type { Message, Reply } from "./wire.ts";

export function isReply(message: Message): message is Reply {
  return message.author.kind === "person";
}

/** The message with no body that stands before a reply which the person wrote first. */
export function isOpening(message: Message): boolean {
  return !isReply(message) && !message.body;
}
