/** The kinds of post in a thread, and who gets them. */
import type { Agent, Message, Reply } from "./wire.ts";

export function isReply(message: Message): message is Reply {
  return message.author.kind === "person";
}

/** The message with no body that stands before a reply which the person wrote first. */
export function isOpening(message: Message): boolean {
  return !isReply(message) && !message.body;
}

/** The agents, with each session once. */
export function distinctAgents(agents: Agent[]): Agent[] {
  return [...new Map(agents.map((agent) => [agent.session, agent])).values()];
}
