import { closeSync, openSync, readSync } from "node:fs";

const CODE = /\.(py|[cm]?[jt]sx?|sh|bash|r|jl|rb|pl|lua|php|m|jar|so)$/i;

export const isCode = (path: string): boolean => CODE.test(path);

/** The start of a file as text; empty if it cannot be read, which whoever needs the whole file reports. */
export function headOf(file: string, bytes: number): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const head = Buffer.allocUnsafe(bytes);
    return head.toString("utf8", 0, readSync(descriptor, head));
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
