import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ServiceError } from "@sweeplab/core";

/** The temporary folders of requests and job processes, all under one that goes with the service. */
export class TempFolders {
  private readonly root = inTemp(() => mkdtempSync(join(tmpdir(), "sweeplab-serve-")));

  create(): string {
    return inTemp(() => {
      // Systems clear old things out of their temporary folder, also under a running service.
      mkdirSync(this.root, { recursive: true, mode: 0o700 });
      return mkdtempSync(`${this.root}/`);
    });
  }

  /** It retries, since a killed job's solvers write on for a moment. What it cannot remove is tried again by `close`. */
  remove(folder: string): Promise<void> {
    return rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
  }

  close(): Promise<void> {
    return this.remove(this.root);
  }
}

function inTemp(create: () => string): string {
  try {
    return create();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new ServiceError(`cannot make a temporary folder (${code}); check the service's TMPDIR`);
  }
}
