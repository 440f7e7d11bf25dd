import type { Method, SearchContext } from "../search.ts";
import { tpeMethod } from "../tpe/tpe.ts";

/** How many of its first configurations are all the Gaussian process's. */
const ADVISED = 300;
/** In configurations; this many take about half a second to recompute. */
const PERIOD = 100;

/** Runs each configuration in full, and picks the next by its expected improvement. A long search turns into `tpe`. */
export function modelMethod(context: SearchContext): Method {
  return { ...tpeMethod(context, ADVISED), period: PERIOD * context.history.blocks, firstHandover: 0 };
}
