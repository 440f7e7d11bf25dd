/** Prints to standard error itself, since any command may open or close the file, and the user has to see this. */
export function notice(line: string): void {
  process.stderr.write(`${line}\n`);
}
