/** What is written: the newest schema of each kind of line. The types of records follow from it. */
import * as z from "zod";
import { deleted1, resolution1, seen1 } from "./format_1.ts";
import { message2, picks2 } from "./format_2.ts";
import { format3 } from "./format_3.ts";

/** A kind of line keeps the `v` of the last format that changed it. */
export const current = z.discriminatedUnion("kind", [
  ...format3.options,
  message2,
  picks2,
  seen1,
  resolution1,
  deleted1,
]);
