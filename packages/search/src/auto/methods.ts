import { raceMethod } from "../race/race.ts";
import type { Method, SearchContext } from "../search.ts";
import { tpeMethod } from "../tpe/tpe.ts";

/** For how many of its first configurations a search consults the Gaussian process. Noisy trials teach it less. */
export const GP_SPAN = { inFull: 300, raced: 120 };
/** In configurations; this many take about half a second to recompute. */
const PERIOD = 100;

/** Runs each configuration in full, and picks the next by its expected improvement. A long search turns into `tpe`. */
export const gpInFull = (context: SearchContext): Method => ({
  ...tpeMethod(context, GP_SPAN.inFull),
  period: PERIOD * context.history.blocks,
  firstHandover: 0,
});

/** A race, many of whose newcomers the Gaussian process picks. */
export const gpRace = (context: SearchContext): Method => raceMethod(context, GP_SPAN.raced);
