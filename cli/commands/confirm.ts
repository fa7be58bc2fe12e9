import { answerSummary } from "../../core/answer.ts";
import { type Args, type Ending, EXIT } from "../command.ts";
import { askAndJudge } from "../scripts/question.ts";

const CONTEXT =
  "The script goes on only after a bare Yes. A note, words, a comment or a file with it count as No.";

export function run(args: Args): Promise<Ending> {
  const question = { prompt: args.positionals[0] ?? "", choices: ["Yes", "No"], context: CONTEXT };
  return askAndJudge("inbox confirm", args, question, ({ answer, words, remarks }) => {
    // The person may have typed the word, which makes it an answer of their own.
    const isYes = /^yes$/i.test(answer?.selected[0] ?? answer?.other?.trim() ?? "");
    if (isYes && !words && !remarks.length) return { code: EXIT.ok, stderr: [] };
    const why = isYes
      ? "The Yes came with more"
      : answer
      ? `The answer is: ${answerSummary(answer)}`
      : "The reply has no answer";
    return { code: EXIT.declined, stderr: [`inbox: Not confirmed. ${why}.`, words, ...remarks] };
  });
}
