// A solver that runs out of disk space has met a fault of the host, which must not be stored as its result.
import { writeFileSync } from "node:fs";
import { messageOf, quote } from "@sweeplab/core";
import { NO_SPACE_ADVICE, type OutputFile } from "@sweeplab/processes";

/**
 * How the C library, Node and shells put ENOSPC, EDQUOT, EFBIG and SIGXFSZ. dash calls any failed write an I/O error.
 */
const COMPLAINT =
  /[Nn]o space left on device|Dis[ck] quota exceeded|[:\]] File too large|File size limit exceeded|\b(ENOSPC|EDQUOT|EFBIG|SIGXFSZ)\b|(echo|printf): I\/O error/;

/** One block, since less may still fit in a file's last one. */
const PROBE = new Uint8Array(4096);

export const unwritableFolderFault = (error: unknown): string =>
  `its temporary folder cannot be written to (${messageOf(error)}); ${NO_SPACE_ADVICE}`;

/** The disk fault that a solver's output reports, even if there is space again by now. Warnings are ignored. */
export function reportedDiskFault(output: string): string | undefined {
  if (!COMPLAINT.test(output)) return undefined;
  const line = output.split("\n").find((text) => COMPLAINT.test(text) && !/warn/i.test(text));
  return line && `a solver could not write a file, and said ${quote(line.trim().slice(-75))}; ${NO_SPACE_ADVICE}`;
}

/** The fault behind a trial's failure, if its text reports one or its `outputs` cannot grow. */
export function diskFaultBehind(failure: string, outputs: readonly OutputFile[]): string | undefined {
  try {
    for (const file of outputs) {
      const { size } = file;
      writeFileSync(file.descriptor, PROBE);
      file.truncate(size);
    }
  } catch (error) {
    return unwritableFolderFault(error);
  }
  return reportedDiskFault(failure);
}
