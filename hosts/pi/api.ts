/** The part of Pi's extension API that Inbox uses. */

export interface Context {
  cwd: string;
  /** False in print and JSON mode, which exit after one turn. */
  hasUI: boolean;
  /** "tui" in the terminal interface. */
  mode?: string;
  isIdle(): boolean;
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
}

export interface Message {
  role: string;
  content: string | { type: string; text?: string }[];
  stopReason?: string;
  errorMessage?: string;
}

export interface Event {
  source?: string;
  /** Of an input, before a template or a skill is expanded. */
  text?: string;
  aborted?: boolean;
  reason?: string;
  message?: Message;
  messages?: Message[];
  /** Of a dialog. */
  title?: string;
  systemPromptOptions?: { sections?: Record<string, string> };
}

export interface Pi {
  on(name: string, handler: (event: Event, context: Context) => unknown): void;
  sendUserMessage(text: string, options: { deliverAs: "followUp" | "steer" }): void;
  getSessionName?(): string | undefined;
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    parameters: object;
    execute(
      id: string,
      input: object,
      signal: AbortSignal,
      update: unknown,
      context: Context,
    ): Promise<object>;
  }): void;
}

export function sessionOf({ sessionManager }: Context): string {
  return sessionManager.getSessionId();
}
