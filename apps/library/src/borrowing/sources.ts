import type { WorkerSource } from "./worker-source.ts";

/** The options that bring in workers from other hosts. */
export interface WorkerOptions {
  /** A Redis URL, through which workers on other hosts join in. */
  redis?: string;
}

/** Whether no trial can run anywhere but on this host. */
export const isAlone = ({ redis }: WorkerOptions): boolean => redis === undefined;

/** Each source loads only when it is asked for. */
export async function sourcesOf(_options: WorkerOptions): Promise<WorkerSource[]> {
  return [];
}
