/** The kinds of post in a thread, and who gets them. */
import type { Agent, AgentMessage, Message, Reply, Typed } from "./wire.ts";

/** An agent's message, or the end of its turn. */
export function isAgentMessage(message: Message): message is AgentMessage {
  return message.author.kind === "agent";
}

export function isTyped(message: Message): message is Typed {
  return "typed" in message;
}

export function isReply(message: Message): message is Reply {
  return !isAgentMessage(message) && !isTyped(message);
}

/** The message with no body that earlier releases put before a reply which the person wrote first. */
export function isOpening(message: Message): boolean {
  return isAgentMessage(message) && !message.body && !message.turn;
}

/** The agents, with each session once. */
export function distinctAgents(agents: Agent[]): Agent[] {
  return [...new Map(agents.map((agent) => [agent.session, agent])).values()];
}
