/** A morning's worth of threads, for the README's picture and for checks that need every kind of screen. */
import { ask } from "./questions.ts";

const MIGRATION = `The backfill of \`orders.currency\` is ready. I timed it on a copy of production:

| Approach | Lock held | Total time |
| --- | ---: | ---: |
| One transaction | 4 min 10 s | 4 min 10 s |
| Batches of 5,000 | 40 ms | 26 min |

:::question
How should the migration run?

Stopped: the checkout change needs this column
Holds up: staging deploy

- [ ] In batches — checkout stays up, and old rows read as EUR meanwhile
- [ ] One transaction — simpler, but checkout is down for four minutes

Recommended: In batches
:::`;

const RETRY = `The flaky webhook test is a real race. This fixes it:

\`\`\`diff
-await queue.add(event);
+await queue.add(event, { jobId: event.id });
\`\`\`

\`\`\`ts
const backoff = { type: "exponential", delay: 500 }; // five tries
\`\`\`

:::question-multi
Which events should be replayed?

Holds up: the 2.4 release

- [ ] Payments — 31 were dropped
- [ ] Refunds — 2 were dropped
- [ ] Shipping updates — customers would get late emails

Recommended: Payments, Refunds
:::

:::question-text
What should the incident be called?

Recommended: Duplicate webhook jobs
:::`;

export async function seedDemo(box) {
  const agent = (name, host, cwd) =>
    box.agent({ name, cwd }).then((each) => Object.assign(each, { defaults: { agent_host: host } }));
  box.git(box.project, "checkout", "-q", "-b", "multi-currency");
  const [claude, codex, pi] = await Promise.all([
    agent("Claude Code", "claude-code", box.project),
    agent("Codex", "codex", box.repository("payments", "webhook-retry")),
    agent("Pi", "pi", box.repository("docs-site")),
  ]);
  const answered = await claude.send(ask("Drop support for the v1 cart cookie?"));
  await box.reply(answered.message_id, "It expired in March.", {
    questions: [{ key: answered.questions[0].key, revision: 0, answer: { selected: ["Yes"] } }],
  });
  await claude.wait({});
  const undelivered = await codex.send("Rotated the sandbox signing key");
  await box.reply(undelivered.message_id, "Thanks. Revoke the old one too.");
  await pi.send("All 214 links check out after the move", { subject: "Link check finished" });
  await pi.send(ask("Keep the changelog in the sidebar?"));
  await codex.send(ask("Upgrade the Stripe SDK in this branch?"));
  const holding = await codex.send(RETRY, { subject: "Replay the dropped webhooks?" });
  const stopped = await claude.send(MIGRATION, { subject: "Backfill 12M orders with a currency" });
  void claude.wait({ thread_id: stopped.thread_id });
  await box.untilWaiting(stopped.thread_id);
  return { stopped, holding, answered, undelivered, claude, codex, pi };
}
