import { printable } from "@sweeplab/reporter/escape";

/** Writes a line for the person to standard error. Names and solvers' output in it cannot steer their terminal. */
export function tell(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** Writes data to standard output, as safely. */
export function print(text: string): void {
  process.stdout.write(`${printable(text).trimEnd()}\n`);
}
