/** OpenCode 1's calls for Stop and for commands. */
import { fieldsOf, textOf } from "../../core/input.ts";
import type { ControlCalls } from "./controls.ts";
import type { Turns } from "./turns.ts";
import { type Client, promptsOf, type Result } from "./version_1_api.ts";

async function dataOf<T>(request: Promise<Result<T>>): Promise<T | undefined> {
  const { data, error } = await request;
  if (error) throw new Error(textOf(fieldsOf(fieldsOf(error).data).message) ?? "OpenCode refused it.");
  return data;
}

export function controlCalls(client: Client, turns: Turns): ControlCalls {
  /** OpenCode answers these requests only when their work has ended. */
  const begun = (id: string, request: Promise<Result<unknown>>): Promise<unknown> =>
    Promise.race([turns.nextBusy(id), dataOf(request)]);
  return {
    abort: (id) => dataOf(client.session.abort({ path: { id } })),
    list: async () => await dataOf(client.command.list()) ?? [],
    async run(id, command, args) {
      // Without `agent`, a session in plan mode would switch to build, and might edit files.
      const { agent, model } = (await promptsOf(client, id))?.at(-1)?.info ?? {};
      const modelName = model && `${model.providerID}/${model.modelID}`;
      const body = { command, arguments: args, agent, model: modelName, variant: model?.variant };
      return begun(id, client.session.command({ path: { id }, body }));
    },
    async compact(id) {
      const { model } = (await promptsOf(client, id))?.at(-1)?.info ?? {};
      if (!model) throw new Error("The session has nothing to compact yet.");
      const body = { providerID: model.providerID, modelID: model.modelID };
      return begun(id, client.session.summarize({ path: { id }, body }));
    },
  };
}
