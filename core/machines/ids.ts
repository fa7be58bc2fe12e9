/**
 * Which machine an id is from. In the window and the commands, the id of a far thread, project, session, prompt or decision has its
 * machine's name in it, as in `devbox:ID`. So no machine can take the place of another's thread, draft or pick, and each id says
 * where its calls go. The client puts the name in as an answer comes, and takes it out as a request goes.
 */
import { isObject } from "../input.ts";
import { MACHINE_NAME, onMachine } from "./names.ts";

/** The fields that hold such an id wherever they stand, and those that hold things whose `id` is one. */
const IDS = ["thread_id", "conversation_id", "short_id", "deleted"];
const HOLDERS = [
  "project",
  "projects",
  "session",
  "sessions",
  "gone",
  "prompt",
  "prompts",
  "decision",
  "decisions",
  "start",
  "starts",
];
/** What lies within a thread keeps the ids that its machine gave it. */
const WITHIN_A_THREAD = ["messages", "turns", "decided"];
/** The fields of a request's body that hold such an id, or a list of them. */
const ASKED_IDS = ["project", "to", "words_to", "forgets"];

export function machineOf(id: string): string | undefined {
  const [name = "", rest] = id.split(":");
  return rest !== undefined && MACHINE_NAME.test(name) ? name : undefined;
}

/** The id as that machine knows it. An id of any other machine stays as it is, and so is not found there. */
export function ownId(id: string, machine: string | undefined): string {
  return machine && machineOf(id) === machine ? id.slice(machine.length + 1) : id;
}

type Rename = (machine: string, id: string) => string;

/** Whatever has a far id also gets its `machine`. In a list of all machines, that is how each entry says where it is from. */
function renamed(value: unknown, rename: Rename, from: string | undefined, field = ""): unknown {
  if (Array.isArray(value)) return value.map((each) => renamed(each, rename, from, field));
  if (typeof value === "string") return from && IDS.includes(field) ? rename(from, value) : value;
  if (!isObject(value) || WITHIN_A_THREAD.includes(field)) return value;
  const machine = from ?? (typeof value.machine === "string" ? value.machine : undefined);
  const fields = Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name, renamed(each, rename, machine, name)]),
  );
  if (!machine) return fields;
  if (!HOLDERS.includes(field)) return "thread_id" in fields ? { ...fields, machine } : fields;
  return { ...fields, machine, id: typeof value.id === "string" ? rename(machine, value.id) : value.id };
}

/** For an answer of that machine, or without one for a list of all machines. */
export function withMachineIds<T>(answer: T, machine?: string): T {
  return renamed(answer, onMachine, machine) as T;
}

/** Undoes `withMachineIds`, for JSON that a command prints as the routes give it. */
export function withOwnIds<T>(answer: T): T {
  return renamed(answer, (machine, id) => ownId(id, machine), undefined) as T;
}

/** A request's body as that machine takes it. */
export function withOwnFields(body: object, machine: string | undefined): object {
  const own = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(own) : typeof value === "string" ? ownId(value, machine) : value;
  return Object.fromEntries(
    Object.entries(body).map(([name, value]) => [name, ASKED_IDS.includes(name) ? own(value) : value]),
  );
}
