import type { HostProfile } from "../agent/host_profile.ts";
import type { Abilities } from "../core/sessions/abilities.ts";
import type { Opening } from "../core/sessions/terminals.ts";
import type { Setup } from "./setup.ts";

/** A host's descriptor: all that code outside the host's own folder knows of it. */
export interface Host extends HostProfile {
  /** The name of its program. */
  program: string;
  /** The oldest version that Inbox was tested with, and the oldest that can work. A host that was never run has neither. */
  version?: { tested: string; least?: string };
  /** How Inbox runs it in a terminal, where it is not enough that its shim inherits the terminal's variable. */
  opening?(usual: Opening, cwd: string): Promise<Opening>;
  /** Loaded on demand, since every shim reads the descriptors and none connects a host. */
  loadSetup(): Promise<{ setup: Setup }>;
}

/** The abilities of a host that is never woken, and whose dialogs Inbox cannot see. */
export const TOOLS_ONLY: Abilities = { prompts: {}, controls: [] };
