/** Timing, and the table that comes of it. */
import { limitsOf } from "./limits.ts";

export type Probe = (round: number) => Promise<number>;

export interface Summary {
  median: number;
  p95: number;
}

export function summary(values: number[]): Summary {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1]!;
  return { median: at(0.5), p95: at(0.95) };
}

export async function timed(action: () => unknown): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** Runs the probes in turn, so that a busy moment falls on all alike. The first tenth is warm-up. */
export async function interleaved<const Probes extends readonly Probe[]>(
  rounds: number,
  probes: Probes,
): Promise<{ [I in keyof Probes]: Summary }> {
  const values = probes.map((): number[] => []);
  for (let round = -Math.ceil(rounds / 10); round < rounds; round++) {
    for (const [i, probe] of probes.entries()) {
      const value = await probe(round);
      if (round >= 0) values[i]!.push(value);
    }
  }
  return values.map(summary) as { [I in keyof Probes]: Summary };
}

function shown({ median, p95 }: Summary, unit: string): string {
  const digits = (value: number): string => value.toFixed(!unit ? 0 : value < 1 ? 2 : value < 20 ? 1 : 0);
  return `${digits(median)} ${unit}${p95 === median ? "" : ` (${digits(p95)})`}`;
}

export const HEAD =
  "| Measure | Inbox: median (p95) | Baseline | Its median (p95) | Ratio | Target | Ceiling |\n|-|-|-|-|-|-|-|";

/** Prints a row. The run fails at its end if the row is over its ceiling in limits.ts, or has none. */
export function report(measure: string, own: Summary, baseline: string, theirs: Summary, unit = "ms"): void {
  const ratio = own.median / theirs.median;
  const limits = limitsOf(measure);
  const passes = limits && ratio <= limits.ceiling;
  if (!passes) Deno.exitCode = 1;
  const cells = [
    measure,
    shown(own, unit),
    baseline,
    shown(theirs, unit),
    ratio.toFixed(ratio < 0.1 ? 3 : 2),
    limits ? `${limits.target}${ratio > limits.target ? ", missed" : ""}` : "none",
    `${limits?.ceiling ?? "none"}${passes ? "" : ", FAILED"}`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
