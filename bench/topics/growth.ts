import type { Figure } from "../figure.ts";
import { commandGrowth } from "../support/growth/commands.ts";
import { readerGrowth } from "../support/growth/readers.ts";
import { solverGrowth } from "../support/growth/solvers.ts";

/** How CPU time and memory grow when the input does tenfold. With ALL_CASES=1 it lists more than the worst. */
export default async (): Promise<Figure[]> => [
  ...(await solverGrowth()),
  ...(await readerGrowth()),
  ...(await commandGrowth()),
];
