import { type OutputFile, OutputMeter, portable } from "@sweeplab/processes";

const MAX_CAUSE_LENGTH = 4000;
const TAIL_LENGTH = 2000;

const TRACE_START_LENGTH = 500;

/**
 * Paths are shortened after reading and before cutting, so that the cut falls alike on every host. This also holds the
 * 1,024 frames that Java prints at most for an exception.
 */
const RAW_TAIL_BYTES = 256_000;

const STACK_FRAME = /^[ \t]+at \S/m;
const EXCEPTION_LINE = /^(Exception in thread |Caused by: |(Uncaught )?[\w$.]*(Error|Exception|Throwable)\b)/gm;

/** What V8 prints about a full heap is left out: it holds only addresses and times. */
const HEAP_DUMP = /<--- Last few GCs --->.*/s;

export interface Evidence {
  /** How the solver was called. */
  call?: string;
  /** Standard output, then standard error. They are kept apart, since how they interleave differs from run to run. */
  outputs: readonly OutputFile[];
  scratch: string;
}

/** The text stored with a failed trial. Its first line is the cause. */
export function describeFailure(cause: string, { call, outputs, scratch }: Evidence): string {
  const tails = outputs.map((file) => portable(tailOf(file).replace(HEAP_DUMP, ""), scratch).trimEnd());
  const output = tails.flatMap((tail) => endOf(tail) || []).join("\n");
  return [
    shortened(portable(cause, scratch).trim() || "failed without a message"),
    call && `call: ${shortened(portable(call, scratch))}`,
    output && `last output:\n${output}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Java and Node print an exception before its frames, so a trace that is cut keeps its start as well. */
function endOf(output: string): string {
  const end = output.slice(-TAIL_LENGTH);
  if (!STACK_FRAME.test(end)) return end;
  const cut = output.length - end.length;
  const start = [...output.matchAll(EXCEPTION_LINE)].findLast(({ index }) => index < cut)?.index;
  if (start === undefined) return end;
  if (cut - start <= TRACE_START_LENGTH) return output.slice(start);
  return `${output.slice(start, start + TRACE_START_LENGTH)}\n...\n${end}`;
}

/** Stops at the output limit, since what came after depends on how soon the solver was stopped. */
function tailOf(file: OutputFile): string {
  const end = new OutputMeter(file).overflow() ?? file.size;
  return file.read(Math.max(0, end - RAW_TAIL_BYTES), Math.min(end, RAW_TAIL_BYTES)).toString();
}

function shortened(text: string): string {
  const half = MAX_CAUSE_LENGTH / 2;
  return text.length <= MAX_CAUSE_LENGTH ? text : `${text.slice(0, half)}\n...\n${text.slice(-half)}`;
}
