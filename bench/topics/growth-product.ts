import type { Figure } from "../figure.ts";
import { type Growth, worstOf } from "../support/growth/growth.ts";
import { withoutCase } from "../support/growth/product/coverage.ts";
import { type Measurement, measureAll } from "../support/growth/product/measure.ts";
import { KINDS } from "../support/growth/product/meter.ts";
import { WORKLOADS } from "../support/growth/product/workloads/index.ts";

/** Less CPU time than this is mostly the compiler's and the collector's. */
const NOISE_SECONDS = 0.03;

/**
 * How the cost of commands, library calls and HTTP routes grows when their input does tenfold.
 * ALL_CASES=1 lists every case, and WORKLOADS=steps,logs runs only those.
 */
export default async (): Promise<Figure[]> => {
  const chosen = process.env.WORKLOADS?.split(",");
  const names = Object.keys(WORKLOADS);
  const unknown = chosen?.find((name) => !names.includes(name));
  if (unknown) throw new Error(`there is no workload "${unknown}"; use any of: ${names.join(", ")}`);

  const usual = await measureAll(chosen ?? names, 1);
  const large = await measureAll(chosen ?? names, 10);
  return [
    ...growthBetween(usual, large),
    noneOf("workloads that failed", [...usual.failures, ...large.failures]),
    ...(chosen ? [] : [noneOf("commands, functions and routes without a case", withoutCase(usual))]),
  ];
};

const noneOf = (name: string, faults: string[]): Figure => ({
  name,
  samples: [faults.length],
  unit: "in all",
  target: { atMost: 0 },
  detail: faults.join("\n         "),
});

function growthBetween(usual: Measurement, large: Measurement): Figure[] {
  const casesOf = (kind: string, key: "seconds" | "megabytes"): Growth[] =>
    [...usual.uses].flatMap(([workload, uses]) =>
      uses.flatMap((use, at) => {
        const [before, after] = [use[key], large.uses.get(workload)![at]?.[key]];
        if (use.kind !== kind || before === undefined || after === undefined) return [];
        return { name: `[${workload}] ${use.name}`, usual: before, large: after };
      }),
    );
  const service = { name: "its largest process", usual: usual.serviceMegabytes, large: large.serviceMegabytes };
  return [
    ...KINDS.flatMap((kind) => {
      const [time, memory] = [casesOf(kind, "seconds"), casesOf(kind, "megabytes")];
      return [
        ...(time.length > 0 ? worstOf(`${kind}s, time`, time, "s", NOISE_SECONDS) : []),
        ...(memory.length > 0 ? worstOf(`${kind}s, memory`, memory, "MB") : []),
      ];
    }),
    ...worstOf("service, memory", [service], "MB"),
  ];
}
