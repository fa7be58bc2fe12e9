/**
 * In the window, the id of a far thread, project, session, prompt or decision has its machine's name in it. So no machine
 * can take the place of another's thread, draft or pick, and each id says where its calls go. What lies within a thread,
 * such as a message or a file, keeps the id that its machine gave it.
 */
import { onMachine } from "../../core/machines/names.ts";
import type { Session } from "../../core/sessions/wire.ts";
import type { Decision, Far, Project, ThreadHead } from "../../core/wire.ts";

export function namedProject<T extends Session["project"] & Far>(project: T, machine = project.machine): T {
  return machine ? { ...project, machine, id: project.id && onMachine(machine, project.id) } : project;
}

export function namedThread<T extends ThreadHead & Far>(thread: T, machine = thread.machine): T {
  return {
    ...thread,
    thread_id: onMachine(machine, thread.thread_id),
    project: namedProject<Project>(thread.project, machine),
  };
}

export function namedSession(session: Session): Session {
  const { machine, id, project, prompts } = session;
  return {
    ...session,
    id: onMachine(machine, id),
    project: namedProject(project, machine),
    prompts: prompts.map((prompt) => ({ ...prompt, id: onMachine(machine, prompt.id) })),
  };
}

export function namedDecision(decision: Decision): Decision {
  const { machine, id, project, thread_id } = decision;
  return {
    ...decision,
    id: onMachine(machine, id),
    project: namedProject(project, machine),
    thread_id: thread_id && onMachine(machine, thread_id),
  };
}
