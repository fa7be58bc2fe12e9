import type { Dialog } from "../core/sessions/report.ts";
import { mustAskAgain } from "./card.ts";
import type { Answerer, ShimClient } from "./shim_client.ts";

/**
 * Shows the card that `draw` gives, until the returned function is called. If the card has changed by the time of an
 * Allow, the host does not get that answer, and the new card is shown in its place. `draw` must not reject.
 */
export function showCard(
  shim: ShimClient,
  session: string,
  draw: () => Promise<Dialog>,
  answer: Answerer,
): () => void {
  let [hide, isClosed] = [(): void => {}, false];
  async function show(): Promise<void> {
    const dialog = await draw();
    // The terminal may have answered while the card was being drawn.
    if (isClosed) return;
    hide();
    hide = shim.showDialog(session, dialog, async (given) => {
      if (!await mustAskAgain(given, dialog, draw)) return await answer(given);
      await show();
      return "gone";
    });
  }
  void show();
  return () => {
    isClosed = true;
    hide();
  };
}
