import type { Figure } from "../figure.ts";
import { readerGrowth } from "../support/growth/readers.ts";
import { solverGrowth } from "../support/growth/solvers.ts";

/** How solvers' and readers' CPU time and memory grow when the input does tenfold. ALL_CASES=1 lists every case. */
export default async (): Promise<Figure[]> => [...(await solverGrowth()), ...(await readerGrowth())];
