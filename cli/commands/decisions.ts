import { Workspaces } from "../../agent/workspace.ts";
import { asPerson } from "../../client/person.ts";
import { count } from "../../core/text.ts";
import { dataDir } from "../../system/folders.ts";
import { type Args, print, printJson, say } from "../command.ts";

export async function run(args: Args): Promise<void> {
  const [dir, workspaces] = [dataDir(), new Workspaces()];
  const { root } = workspaces.of(workspaces.startFolder);
  const { projects } = await asPerson(dir)("GET /projects");
  const project = projects.find((each) => each.root === root);
  const list = project
    ? await asPerson(dir)("GET /decisions", { query: { project: project.id } })
    : { decisions: [], total: 0, damaged: 0 };
  if (list.damaged) say(`${count(list.damaged, "line")} of its decisions.jsonl cannot be read.`);
  if (args.flag("json")) printJson(list);
  else if (!project || !list.total) say(`No decision is kept for ${root}.`);
  else {print([
      `# Decisions for ${project.name}\n`,
      ...list.decisions.map(({ at, text }) => `- ${at.slice(0, 10)}: ${text}`),
    ].join("\n"));}
}
