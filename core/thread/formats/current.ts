/** What is written: the newest schema of each kind of line. The types of records follow from it. */
import * as z from "zod";
import { deleted1, delivery1, resolution1, seen1 } from "./format_1.ts";
import { format2 } from "./format_2.ts";

/** A released format is frozen, and format 2 was released without these four kinds. So they keep `v: 1`. */
export const current = z.discriminatedUnion("kind", [
  ...format2.options,
  seen1,
  resolution1,
  delivery1,
  deleted1,
]);
