/** An instance or a solver's file, in pieces that are read one at a time. */
export type Content = Iterable<Uint8Array>;

export const LOST_CONTENT = "the queue has lost an instance or solver file";
