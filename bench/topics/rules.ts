import { generateInstances, lowerBound } from "@sweeplab/scheduling";
import type { Figure } from "../figure.ts";
import { atScale, LARGE } from "../support/at-scale.ts";
import { cpuSeconds } from "../support/stopwatch.ts";

async function boundAtScale(): Promise<Figure> {
  const samples: number[] = [];
  for (const name of ["u_c_hihi", "u_i_hihi", "u_s_hihi"]) {
    const { instance } = generateInstances({ generate: "braun", class: name, ...LARGE })[0]!;
    samples.push(await cpuSeconds(() => lowerBound(instance)));
  }
  return { name: "LP bound of a 100,000 × 100 matrix, per consistency class", samples, unit: "CPU s" };
}

export default async function measure(): Promise<Figure[]> {
  const limit = { seconds: 10, megabytes: 1000 };
  return [
    ...atScale(
      "min-min",
      "100,000 × 100 with speeds",
      { generate: "cloud", ...LARGE, mips: { min: 500, max: 5000 } },
      limit,
    ),
    ...atScale("min-min", "a 100,000 × 100 matrix", { generate: "braun", class: "u_s_hihi", ...LARGE }, limit),
    ...atScale(
      "min-min",
      "100,000 × 100 with a backlog of arrivals",
      { generate: "online", traffic: 5, ...LARGE },
      limit,
    ),
    ...atScale(
      "sufferage",
      "100,000 × 100 with speeds",
      { generate: "cloud", ...LARGE, mips: { min: 500, max: 5000 } },
      limit,
      [1],
    ),
    ...atScale("sufferage", "100,000 × 100 with arrivals", { generate: "online", ...LARGE }, limit, [1]),
    ...atScale("heft", "a graph of 10,000 × 8", { generate: "layered", tasks: 10_000, machines: 8 }, { seconds: 2 }),
    ...atScale(
      "heft",
      "a graph of 10,000 × 100",
      { generate: "layered", tasks: 10_000, machines: 100 },
      { seconds: 2 },
    ),
    await boundAtScale(),
  ];
}
