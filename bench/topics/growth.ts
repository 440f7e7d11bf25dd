import type { Figure } from "../figure.ts";
import { productGrowth } from "../support/growth/product.ts";
import { readerGrowth } from "../support/growth/readers.ts";
import { solverGrowth } from "../support/growth/solvers.ts";

/** How CPU time and memory grow when the input does tenfold. With ALL_CASES=1 it times more, and lists all. */
export default async (): Promise<Figure[]> => [
  ...(await solverGrowth()),
  ...(await readerGrowth()),
  ...(await productGrowth()),
];
