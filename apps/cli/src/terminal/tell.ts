import { printable } from "@sweeplab/reporter/escape";

/** Writes a message to standard error, without the control characters that names or solvers' output may hold. */
export function tell(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** Writes data to standard output, likewise without control characters. */
export function print(text: string): void {
  process.stdout.write(`${printable(text).trimEnd()}\n`);
}
