/** A sweep of `problem: custom`, with one seed unless `rest` says otherwise. */
export const customSweep = (solvers, rest = {}) => ({ problem: "custom", seeds: 1, solvers, ...rest });
