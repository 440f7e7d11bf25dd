/** Any command may be the one that opens or closes a file, and none of them should keep this from its user. */
export function notice(line: string): void {
  process.stderr.write(`${line}\n`);
}
