import type { Figure } from "../figure.ts";
import { compare, recordedPeers } from "../support/contests/compare.ts";
import { mqhoaGrid } from "../support/contests/contests.ts";
import { finalCost } from "../support/contests/curves.ts";
import { GRID_TRIALS, mqhoaTask } from "../support/contests/mqhoa.ts";
import { ownCurve } from "../support/contests/searches.ts";

export default async (): Promise<Figure[]> => [
  await compare({
    name: "MQHOA's held-out gap, for a twentieth of the full grid's evaluations",
    unit: "%",
    peers: recordedPeers(mqhoaGrid),
    tasks: mqhoaGrid.tasks(),
    ours: async (_, seed) => finalCost(await ownCurve(mqhoaTask, { seed, work: GRID_TRIALS / 20 })),
    theirs: finalCost,
  }),
];
