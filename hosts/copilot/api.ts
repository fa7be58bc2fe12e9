/** The part of Copilot's extension SDK that Inbox uses. */

export type Fields = Record<string, unknown>;

/** One field of a form. */
export interface Field {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  minimum?: number;
  maximum?: number;
  enum?: string[];
  enumNames?: string[];
  oneOf?: { const: string; title?: string }[];
  anyOf?: Field["oneOf"];
  items?: Field;
}

interface Permission extends Fields {
  kind: string;
}

/** A file's whole content before and after a change. A side is missing where the file is created or deleted. */
export type FileEdit = Partial<Record<"before" | "after", { path: string; content: string }>>;

export type Mode = "interactive" | "plan" | "autopilot";
export type PlanAction = "interactive" | "autopilot" | "autopilot_fleet" | "exit_only";

export interface Quota {
  isUnlimitedEntitlement: boolean;
  entitlementRequests: number;
  remainingPercentage: number;
  resetDateEpochMs?: number;
}

/** The dialogs that Inbox shows and does not answer. */
export type OtherDialog = "sampling" | "session_limits_exhausted" | "auto_mode_switch" | "user_input";

/** The data of each event. */
export interface Events extends Record<`${OtherDialog}.${"requested" | "completed"}`, { requestId: string }> {
  "user.message": {
    content: string;
    messageId?: string;
    source?: string;
    delivery?: "idle" | "steering" | "queued";
    isAutopilotContinuation?: boolean;
  };
  /** One request to the model begins. */
  "assistant.turn_start": object;
  /** A long answer can come in chunks. */
  "assistant.message": { content: string; chunkIndex?: number; toolRequests?: object[] };
  /** The agent has stopped. Its background work may not have. */
  "assistant.idle": { aborted?: boolean };
  "session.idle": { aborted?: boolean };
  "session.error": { message: string; originatingMessageId?: string };
  "session.task_complete": { summary?: string };
  "session.compaction_start": object;
  "session.compaction_complete": { postCompactionTokens?: number };
  "session.usage_info": { currentTokens: number; tokenLimit: number };
  "session.model_change": { newModel: string };
  "session.mode_changed": { previousMode: Mode; newMode: Mode };
  "assistant.usage": { model: string };
  "auto_mode_switch.requested": { requestId: string; retryAfterSeconds?: number };
  "session.title_changed": { title: string };
  "session.context_changed": { cwd: string };
  "tool.execution_start": { toolCallId: string; toolName: string; arguments?: Fields };
  "tool.execution_complete": {
    toolCallId: string;
    success: boolean;
    result?: { content: string };
    error?: { message: string };
  };
  "permission.requested": {
    requestId: string;
    permissionRequest: Permission;
    promptRequest?: Permission;
    resolvedByHook?: boolean;
  };
  "elicitation.requested": {
    requestId: string;
    message: string;
    /** The MCP server that asks, if it is not the model. */
    elicitationSource?: string;
    /** The page that an MCP server wants opened, in place of a form. */
    url?: string;
    requestedSchema?: { properties: Record<string, Field> };
  };
  "exit_plan_mode.requested": {
    requestId: string;
    summary: string;
    planContent: string;
    actions: PlanAction[];
  };
  "permission.completed": { requestId: string };
  "elicitation.completed": { requestId: string };
  "exit_plan_mode.completed": { requestId: string };
}

export interface HostEvent<Name extends keyof Events> {
  id: string;
  /** Set for a subagent's event. */
  agentId?: string;
  data: Events[Name];
}

type Settle = (params: { requestId: string } & Record<string, unknown>) => Promise<{ success: boolean }>;

export interface Session {
  sessionId: string;
  capabilities: { ui?: { canvases?: boolean } };
  on<Name extends keyof Events>(name: Name, handler: (event: HostEvent<Name>) => void): void;
  send(message: { prompt: string; mode: "enqueue" | "immediate" }): Promise<string>;
  abort(): Promise<void>;
  /** It has events of every type. Inbox reads only the user's messages. */
  getEvents(): Promise<(HostEvent<"user.message"> & { type: string })[]>;
  rpc: {
    metadata: {
      isProcessing(): Promise<{ processing: boolean }>;
      snapshot(): Promise<{ workingDirectory: string; summary?: string; selectedModel?: string }>;
    };
    commands: {
      list(): Promise<
        { commands: { name: string; description: string; kind: "builtin" | "skill" | "client" }[] }
      >;
      /** The terminal runs it as if it had been typed there. */
      enqueue(params: { command: string }): Promise<{ queued: boolean }>;
    };
    /** It makes no request to GitHub. */
    quota: { get(): Promise<{ snapshots: Record<string, Quota> }> };
    permissions: {
      handlePendingPermissionRequest: Settle;
      locations: { resolve(params: { workingDirectory: string }): Promise<{ locationKey: string }> };
    };
    ui: { handlePendingElicitation: Settle; handlePendingExitPlanMode: Settle };
  };
}

export interface Tool {
  name: string;
  description: string;
  parameters: object;
  skipPermission: boolean;
  defer: "never";
  handler(
    input: object,
    invocation: { signal?: AbortSignal },
  ): Promise<{ textResultForLlm: string; resultType: string }>;
}

export interface Sdk {
  joinSession(config: {
    tools: Tool[];
    systemMessage: { mode: "append"; content: string };
    onPermissionRequest(): { kind: "no-result" };
  }): Promise<Session>;
}

/** Follows an event of the session's own agent, and not of its subagents. */
export function onOwn<Name extends keyof Events>(
  session: Session,
  name: Name,
  handler: (event: HostEvent<Name>) => unknown,
): void {
  session.on(name, (event) => event.agentId || handler(event));
}
