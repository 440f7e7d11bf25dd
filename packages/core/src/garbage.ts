// V8 lets tens of megabytes of dead buffers pile up before it frees any, and an idle process may never free them.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const MAX_UNCOLLECTED_BYTES = 8e6;

let uncollected = 0;
let collect: (() => void) | undefined;

/** Call after letting go of buffers of this many bytes. */
export function noteDiscarded(bytes: number): void {
  uncollected += bytes;
  if (uncollected < MAX_UNCOLLECTED_BYTES) return;
  uncollected = 0;
  // Node offers the collector only to contexts that are made after this flag is set.
  setFlagsFromString("--expose-gc");
  collect ??= runInNewContext("gc") as () => void;
  collect();
}
