// A trace is stored as a header of 4 bytes, which holds `traceGaps`, and then 24 bytes for each point:
// evaluations (float64), iterations (uint32), seconds (float32) and value (float64), all little-endian.
// A trace of formats 1 and 2 has no header, and its points are evaluations, iterations and value as float64.
import { type TraceFields, UNKNOWN_EFFORT } from "@sweeplab/core";

const HEADER_BYTES = 4;
const POINT_BYTES = 24;
const UNKNOWN_ITERATIONS = 0xffffffff;

/** The best value so far, and the effort after which it was found. Null is an effort that was not recorded. */
export interface TracePoint {
  evaluations: number | null;
  iterations: number | null;
  seconds: number | null;
  value: number;
  /** Whether there may have been improvements since the point before, which the trace does not hold. */
  followsGap: boolean;
}

export function encodeTrace({ trace, traceMicroseconds = [], traceGaps = -1 }: TraceFields): Buffer | undefined {
  if (!trace) return undefined;
  const count = Math.floor(trace.length / 3);
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + count * POINT_BYTES);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  view.setInt32(0, traceGaps, true);
  for (let point = 0; point < count; point++) {
    const at = HEADER_BYTES + point * POINT_BYTES;
    const iterations = trace[3 * point + 1]!;
    view.setFloat64(at, trace[3 * point]!, true);
    view.setUint32(at + 8, iterations < 0 ? UNKNOWN_ITERATIONS : Math.min(iterations, UNKNOWN_ITERATIONS), true);
    view.setFloat32(at + 12, (traceMicroseconds[point] ?? UNKNOWN_EFFORT) / 1e6, true);
    view.setFloat64(at + 16, trace[3 * point + 2]!, true);
  }
  return bytes;
}

export function decodeTrace(bytes: Buffer): TracePoint[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const header = bytes.length % POINT_BYTES;
  const gaps = header === 0 ? -1 : view.getInt32(0, true);
  const points: TracePoint[] = [];
  for (let at = header; at < bytes.length; at += POINT_BYTES) {
    const evaluations = view.getFloat64(at, true);
    const iterations = header === 0 ? view.getFloat64(at + 8, true) : view.getUint32(at + 8, true);
    const seconds = header === 0 ? UNKNOWN_EFFORT : view.getFloat32(at + 12, true);
    points.push({
      evaluations: evaluations < 0 ? null : evaluations,
      iterations: iterations === UNKNOWN_ITERATIONS ? null : iterations,
      seconds: seconds < 0 ? null : Math.round(seconds * 1e6) / 1e6,
      value: view.getFloat64(at + 16, true),
      followsGap: ((gaps >> points.length) & 1) === 1,
    });
  }
  return points;
}
