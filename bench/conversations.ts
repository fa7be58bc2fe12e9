/** Conversations: how soon a turn's end shows, and the same work with 100,000 turns. */
import type { Page } from "playwright-core";
import { browse } from "../tests/support/browser.ts";
import { seedConversations } from "../tests/support/history.ts";
import { liveSession } from "../tests/support/live_session.ts";
import { Sandbox } from "../tests/support/sandbox.ts";
import { startToList } from "./history.ts";
import { interleaved, report, timed } from "./measure.ts";
import { untilListed } from "./sessions.ts";
import { opening } from "./window.ts";

export async function endingTurns(): Promise<void> {
  await using box = new Sandbox();
  const [agent, host] = [await box.agent(), await liveSession(box)];
  const page: Page = await (await browse(box)).tab();
  const [turn, message] = await interleaved(40, [
    async () => {
      const words = crypto.randomUUID();
      await host.startTurn("Go on");
      return untilListed(page, words, async () => {
        await host.notify("turn/end", { id: words, outcome: "finished", words });
        await host.tell("idle");
      });
    },
    () => {
      const body = crypto.randomUUID();
      return untilListed(page, body, () => agent.send(body));
    },
  ]);
  report("A turn's end to its row in the window", turn, "the same for `send_message`", message);
}

/** The last conversation has `longest` of the turns, and is the first row. */
function withTurns(turns: number, conversations: number, longest: number): Sandbox {
  const box = new Sandbox();
  const others = conversations - 1;
  const counts = Array.from({ length: others }, (_, i) => Math.floor((turns - longest + i) / others));
  seedConversations(box.dir, [...counts, longest]);
  return box;
}

export async function manyTurns(): Promise<void> {
  await using empty = new Sandbox();
  await using small = await withTurns(1_000, 200, 1).start();
  await using large = await withTurns(100_000, 2_000, 5_000).start();
  const [largeStart, emptyStart] = await interleaved(15, [
    () => startToList(large),
    () => startToList(empty),
  ]);
  report(
    "Start to the first list page at 100,000 turns",
    largeStart,
    "the same on an empty folder",
    emptyStart,
  );

  const list = (box: Sandbox) => (): Promise<number> => timed(() => box.api("threads"));
  const [largeList, smallList] = await interleaved(300, [list(large), list(small)]);
  report("The first list page at 100,000 turns", largeList, "the same at 1,000", smallList);

  const [long, short]: [Page, Page] = [await (await browse(large)).tab(), await (await browse(small)).tab()];
  const [openLong, openShort] = await interleaved(60, [() => opening(long), () => opening(short)]);
  report("Opening a conversation of 5,000 turns", openLong, "the same with one turn", openShort);
}
