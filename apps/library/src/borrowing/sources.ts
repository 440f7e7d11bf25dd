import type { WorkerSource } from "./worker-source.ts";

/** The options that bring in workers from other hosts. */
export interface WorkerOptions {
  /** A Redis URL, through which workers on other hosts join in. */
  redis?: string;
  /** Hosts to start workers on, as `ssh` names them: `["a", "me@b"]` or "a,me@b". "4/a" takes four of a's cores. */
  ssh?: string | readonly string[];
}

/** Whether no trial can run anywhere but on this host. */
export const isAlone = ({ redis, ssh }: WorkerOptions): boolean => redis === undefined && ssh === undefined;

/** Each source loads only when it is asked for. */
export async function sourcesOf(options: WorkerOptions): Promise<WorkerSource[]> {
  const sources: WorkerSource[] = [];
  if (options.ssh !== undefined) sources.push(new (await import("./ssh/ssh-workers.ts")).SshWorkers(options.ssh));
  return sources;
}
