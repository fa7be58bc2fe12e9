/** The terminals in which Inbox runs hosts. The Worker asks for one, and the supervisor checks the request and runs it. */

/** A terminal has the id of the start that opened it. */
export const TERMINAL_ID = /^[0-9a-f]{12}$/;

export interface TerminalPlace {
  id: string;
  folder: string;
  /** The branch of a new worktree of that folder. */
  branch?: string;
}

export interface TerminalRequest extends TerminalPlace {
  host: string;
  /** The host's id of the session to resume. */
  session?: string;
}

export interface TerminalOffer {
  hosts: { id: string; title: string }[];
  /** Those of the given folders in which a session can be started. */
  folders: { path: string; is_repository: boolean }[];
  unavailable: string | null;
}

export interface TerminalLook {
  isRunning: boolean;
  screen: string;
}

export interface Opened extends Pick<Opening, "session"> {
  /** The real path of the folder that the host runs in. */
  cwd: string;
}

export interface Terminals {
  offer(folders: string[]): Promise<TerminalOffer>;
  open(request: TerminalRequest): Promise<Opened>;
  look(id: string): Promise<TerminalLook>;
  /** Its session is live, so its screen need not outlast its program. */
  release(id: string): Promise<void>;
  /** Ends it, and removes the worktree that was made for it unless something has changed there. */
  close(place: TerminalPlace): Promise<void>;
}

/** How one host's program is run in a terminal. */
export interface Opening {
  command: string[];
  env: Record<string, string>;
  /** The host's id of the session, where that is known beforehand. */
  session?: string;
}

/** A host as the supervisor needs it, which is from its descriptor and its own settings alone. */
export interface Launcher {
  id: string;
  title: string;
  /** Why it cannot be started for this data folder just now. */
  whyNot(dir: string): Promise<string | undefined>;
  opening(terminal: string, cwd: string, session?: string): Promise<Opening>;
}
