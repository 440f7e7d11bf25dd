/** Stands where there is no task. */
export const NO_TASK = -1;

/** Costs this close, as a share, differ by rounding alone. */
export const ROUNDING = 1e-9;
