import type { Batch, Cell, TrialKey } from "@sweeplab/core";

/** A batch's trials in the order in which they run. A trial's place in its batch is its index here. */
export const trialsOf = ({ cells }: Batch): { trial: TrialKey; cell: Cell }[] =>
  cells.flatMap((cell) => {
    const { configuration, instance, seeds } = cell;
    return seeds.map((seed) => ({ trial: { configuration, instance, seed }, cell }));
  });
