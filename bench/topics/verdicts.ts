import { allowedRate, EQUAL_SOLVERS, REAL_DIFFERENCES, winnerRate } from "../../test/support/simulated-sweeps.ts";
import type { Figure } from "../figure.ts";

const SWEEPS = 1000;
const POWER_SWEEPS = 200;

/** How often the reporter's verdicts are wrong, and how often they find what is there. Seeded, so the same anywhere. */
export default async function verdicts(): Promise<Figure[]> {
  return [
    ...EQUAL_SOLVERS.map((scenario) => ({
      name: `false winners, ${scenario.name}`,
      samples: [100 * winnerRate(scenario, SWEEPS)],
      unit: `% of ${SWEEPS} sweeps`,
      target: { atMost: Math.round(1000 * allowedRate(SWEEPS)) / 10 },
    })),
    ...REAL_DIFFERENCES.map((scenario) => ({
      name: `real difference found, ${scenario.name}`,
      samples: [100 * winnerRate(scenario, POWER_SWEEPS, "s0")],
      unit: `% of ${POWER_SWEEPS} sweeps`,
      target: { atLeast: 80 },
    })),
  ];
}
