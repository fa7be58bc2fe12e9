/** Format 2, as it lies on disk. It has only the lines that format 1 cannot hold. */
import * as z from "zod";
import { draft1 } from "./format_1.ts";

const writtenFor = z.object({ post: z.string(), asking: z.array(z.string()) });

export const format2 = draft1.extend({
  v: z.literal(2),
  record: draft1.shape.record.extend({ written_for: writtenFor }),
});
