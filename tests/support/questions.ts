// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
/** Questions as an agent writes them. */

export const QUEUE = `:::question
Which queue?

Stopped: the import needs it
Holds up: deploy; notes

- [ ] Redis — in the stack
- [ ] SQS

Recommended: Redis
:::`;

export function ask(prompt, choices = ["Yes", "No"], kind = "") {
  return [`:::question${kind}`, prompt, ...choices.map((choice) => `- [ ] ${choice}`), ":::"].join("\n");
}
