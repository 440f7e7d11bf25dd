/** An instance or a solver's file: whole, or in pieces that are read one at a time. */
export type Content = Uint8Array | Iterable<Uint8Array>;

export const piecesOf = (content: Content): Iterable<Uint8Array> =>
  content instanceof Uint8Array ? [content] : content;

export const LOST_CONTENT = "the queue has lost an instance or solver file";
