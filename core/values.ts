/** The plain values in the answers of routes. Another machine's answers are checked against these, so each is as strict as its use needs. */
import * as z from "zod";
import { LIMITS } from "./limits.ts";
import { oneLine } from "./text.ts";

/** It goes into paths, addresses and lines to paste. */
export const id = z.string().regex(/^[\w-]{1,64}$/);
export const whole = z.int().min(0);
export const text = z.string();
export const short = z.string().max(LIMITS.path);
export const flag = z.boolean();
export const time = short.refine((given) => Number.isFinite(Date.parse(given)));
export const sentence = text.transform((given) => oneLine(given, LIMITS.name));

/** A field that only this machine fills in. Whatever another machine sends for it is replaced by `unset`. */
export function ours<T>(unset: T): z.ZodType<T> {
  return z.unknown().transform(() => unset);
}

/** `z.array` would gather every fault of every item, and a few megabytes of those exhaust the heap. This stops at the first. */
export function listOf<T>(shape: z.ZodType<T>, most = Infinity): z.ZodType<T[]> {
  return z.custom<unknown[]>((given) => Array.isArray(given) && given.length <= most).transform(
    (items, { issues }) => {
      const checked: T[] = [];
      for (const [i, input] of items.entries()) {
        const { success, data, error } = shape.safeParse(input);
        if (!success) {
          issues.push({ code: "custom", input, path: [i, ...error.issues[0]?.path ?? []] });
          break;
        }
        checked.push(data);
      }
      return checked;
    },
  );
}
