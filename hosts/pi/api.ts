/** The part of Pi's extension API that Inbox uses. */

export interface Context {
  cwd: string;
  /** False in print and JSON mode, which exit after one turn. */
  hasUI: boolean;
  /** "tui" in the terminal interface. */
  mode?: string;
  isIdle(): boolean;
  model?: { id: string };
  abort(): void;
  compact(options: { customInstructions?: string; onComplete(): void; onError(error: Error): void }): void;
  /** It goes through the whole session. `tokens` is null from a compaction until the model's next answer. */
  getContextUsage(): { tokens: number | null; contextWindow: number } | undefined;
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): { usage?: Usage; message?: Message }[];
  };
}

/** Of one request to the model. */
export interface Usage {
  totalTokens: number;
  cost?: { total: number };
}

export interface Message {
  role: string;
  content: string | { type: string; text?: string }[];
  stopReason?: string;
  errorMessage?: string;
  usage?: Usage;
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

/** The start of a tool call has `args`, and its end has `result` and `isError`. */
export interface ToolEvent {
  toolCallId: string;
  toolName: string;
  /** Set when another tool made the call. */
  parentToolCallId?: string;
  args?: unknown;
  result?: Pick<Message, "content">;
  isError?: boolean;
}

export interface Pi {
  on(
    name: `tool_execution_${"start" | "end"}`,
    handler: (event: ToolEvent, context: Context) => unknown,
  ): void;
  on(name: string, handler: (event: Event, context: Context) => unknown): void;
  sendUserMessage(
    text: string,
    options: { deliverAs: "followUp" | "steer"; expandPromptTemplates?: boolean },
  ): void;
  /** Pi's built-in commands are not among them. */
  getCommands(): { name: string; description?: string; source: "extension" | "prompt" | "skill" }[];
  registerCommand(name: string, command: {
    description: string;
    handler(args: string, context: { newSession(): Promise<unknown> }): Promise<unknown>;
  }): void;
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

export function textIn(message?: Pick<Message, "content">): string {
  return Array.isArray(message?.content) ? message.content.flatMap(({ text }) => text ?? []).join("\n") : "";
}
