/** What Copilot can allow for the rest of a session. Such a grant is gone in a new session, and after a resume. */
import type { Events, Fields } from "./api.ts";

interface Grant {
  approval: Fields;
  /** All that it allows, for the person to read. */
  scope: string;
}

const UNASKED = "Until this session ends, it and its subagents may, without asking,";

/** A path and a URL get none, since Copilot does not tell how far those grants reach. */
export function sessionGrant({ promptRequest: asked }: Events["permission.requested"]): Grant | undefined {
  if (!asked || asked.managedApprovalRequired) return undefined;
  const { kind, canOfferSessionApproval, commandIdentifiers, serverName, toolName } = asked;
  if (kind === "mcp") {
    const scope = `${UNASKED} use ${toolName} of the server ${serverName}, with any arguments.`;
    return { approval: { kind, serverName, toolName }, scope };
  }
  if (!canOfferSessionApproval) return undefined;
  if (kind === "write") {
    return {
      approval: { kind },
      scope:
        `${UNASKED} create, change and delete any file in the folders that it is allowed, also by redirecting a command's output.`,
    };
  }
  if (kind === "commands" && Array.isArray(commandIdentifiers) && commandIdentifiers.length) {
    const names = commandIdentifiers.map((name) => JSON.stringify(name)).join(", ");
    return {
      approval: { kind, commandIdentifiers },
      scope: `${UNASKED} run ${names} with any arguments and environment variables.`,
    };
  }
  return undefined;
}
