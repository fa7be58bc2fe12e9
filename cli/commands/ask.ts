import { type Args, type Ending, EXIT } from "../command.ts";
import { askAndJudge } from "../scripts/question.ts";

export function run(args: Args): Promise<Ending> {
  const [prompt = "", ...choices] = args.positionals;
  return askAndJudge("inbox ask", args, { prompt, choices, context: "" }, ({ answer, words, remarks }) => {
    // Where there is nothing to choose, words in the reply box are as good an answer as those in the card.
    if (!answer && !choices.length && words) return { code: EXIT.ok, stdout: words, stderr: remarks };
    const stdout = answer?.selected[0] ?? (answer?.other ?? answer?.text)?.trim();
    const why = stdout !== undefined
      ? ""
      : answer
      ? "inbox: The question was skipped."
      : "inbox: The reply has no answer.";
    return { code: why ? EXIT.declined : EXIT.ok, stdout, stderr: [why, words, ...remarks] };
  });
}
