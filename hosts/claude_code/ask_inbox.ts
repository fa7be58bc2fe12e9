/** Shows a dialog in the Inbox beside the terminal's own, until either has answered it. */
import { ALLOW_FOR_SESSION } from "../../core/sessions/allow.ts";
import type { AnswerOutcome, DialogAnswer } from "../../core/sessions/report.ts";
import { withinLimits } from "../../core/sessions/within_limits.ts";
import { mustAskAgain } from "../card.ts";
import type { ShimClient } from "../shim_client.ts";
import { type Decision, decisionOf } from "./decision_of.ts";
import { dialogOf } from "./dialog_of.ts";
import type { Engine, Event } from "./engine.ts";
import { type Grant, grantFor } from "./grants.ts";
import type { PendingCall } from "./pending_calls.ts";
import { planWays } from "./plan_modes.ts";
import { startShim } from "./start_shim.ts";

/** How long Claude Code may take to act on an answer, in milliseconds. */
const CONFIRM_TIMEOUT = 4_000;
const SUBAGENT = "A subagent asks this, and Claude Code would hide its dialog while Inbox waited.";
const NOT_HELD = "Claude Code has stopped waiting for an answer from Inbox.";

/**
 * Waits for `work`, or gives up with undefined. Claude Code ends a hook after 10 to 40 s, but stops that clock while
 * the hook reads from a child. A shim that is sent nothing is a silent child that exists on every system.
 */
async function hold<T>($: Engine, work: Promise<T>): Promise<T | undefined> {
  const child = startShim($);
  const result = await Promise.race([work, child.read().then(() => undefined)]);
  child.close();
  return result;
}

/** Claude Code ignores a late decision in silence, so what became of the call tells whose answer it took. */
function outcomeOf({ behavior, updatedInput }: Decision, allowed?: Event): AnswerOutcome {
  const agrees = allowed
    ? behavior === "allow" && JSON.stringify(allowed.answers) === JSON.stringify(updatedInput?.answers)
    : behavior === "deny";
  return agrees ? "taken" : "gone";
}

/** Resolves with the person's decision in the Inbox, or with nothing when it is left to the terminal. */
export async function askInbox(
  $: Engine,
  shim: ShimClient,
  event: Event,
  call: PendingCall,
  permissions: { grants: Grant[]; mode?: string },
): Promise<Decision | undefined> {
  const [{ tool_input = {}, agent_id }, { decided, verdict }] = [event, call];
  const [session, { grants, mode }] = [await $.session.id(), permissions];
  const card = await dialogOf($, event, verdict);
  const grant = card.kind === "permission" ? await grantFor($, event, verdict) : undefined;
  const plan = card.kind === "plan" ? await planWays($, mode) : undefined;
  // The shim checks this too, but Claude Code sends a child at most 4 MiB at once.
  const dialog = withinLimits({
    ...card,
    notes: plan ? [plan.note, ...card.notes ?? []] : card.notes,
    otherAllows: grant ? [{ label: ALLOW_FOR_SESSION, description: grant.scope }] : plan?.otherAllows,
  });
  const onlyShow = (onlyShown: string): undefined =>
    void decided.then(shim.showDialog(session, { ...dialog, onlyShown }));
  const onlyShown = agent_id ? SUBAGENT : dialog.onlyShown;
  if (onlyShown) return onlyShow(onlyShown);

  const answered = Promise.withResolvers<Decision | "changed">();
  const close = shim.showDialog(session, dialog, async (answer: DialogAnswer): Promise<AnswerOutcome> => {
    const otherAllow = "allow" in answer ? answer.otherAllow : undefined;
    const decision = decisionOf(tool_input, answer, plan?.modeAfter(otherAllow));
    if (await mustAskAgain(answer, card, () => dialogOf($, event, verdict))) {
      answered.resolve("changed");
      return "gone";
    }
    answered.resolve(decision);
    return Promise.race([
      decided.then((allowed) => {
        if (allowed && grant && otherAllow) grants.push(grant);
        return outcomeOf(decision, allowed);
      }),
      shim.platform.sleep(CONFIRM_TIMEOUT).then(() => "unconfirmed" as const),
    ]);
  });
  const closed = decided.then(close).then(() => "closed" as const);
  const result = await hold($, Promise.race([answered.promise, closed]));
  if (result === "closed") return undefined;
  if (typeof result === "object") return result;
  close();
  return result === "changed" ? await askInbox($, shim, event, call, permissions) : onlyShow(NOT_HELD);
}
