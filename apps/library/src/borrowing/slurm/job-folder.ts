import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { homedir, hostname } from "node:os";
import { join, resolve } from "node:path";
import { hashData, messageOf, ServiceError } from "@sweeplab/core";
import type { Invitation } from "../invitation.ts";
import { urlsForOtherHosts } from "./addresses.ts";

const LINES_SHOWN = 12;

export const FOLDER_ADVICE = "set XDG_STATE_HOME to a folder that both this host and the nodes can write to";

/** An invitation with several URLs to try, and the name of the host that wrote it. */
export interface JobInvitation extends Omit<Invitation, "redis"> {
  urls: string[];
  host: string;
}

/** One run's folder for its invitation and its jobs' output. It lies in the home folder, which the nodes share. */
export class JobFolder {
  /** Of the folder, and of the run's jobs in Slurm. */
  readonly name: string;
  readonly path: string;
  readonly invitation: string;
  /** How the names of all runs of this sweep and database start. */
  readonly prefix: string;
  private readonly parent = resolve(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "sweeplab/slurm");

  constructor(database: string, sweep: string) {
    this.prefix = `sweeplab-${hashData([database, sweep]).slice(0, 8)}-`;
    // No node can have cached that a new name is missing, and an earlier run's clean-up cannot hit this run's jobs.
    this.name = this.prefix + randomBytes(3).toString("hex");
    this.path = join(this.parent, this.name);
    this.invitation = join(this.path, "invitation.json");
    // A backslash turns off the patterns in sbatch's --output.
    if (this.path.includes("\\")) throw new ServiceError(`Slurm cannot write to ${this.parent}; ${FOLDER_ADVICE}`);
  }

  get outputPattern(): string {
    return join(this.path.replaceAll("%", "%%"), "%A_%a.log");
  }

  /** Also removes what earlier runs of the sweep have left. */
  async create({ redis, owner }: Invitation): Promise<void> {
    const invitation: JobInvitation = { owner, urls: await urlsForOtherHosts(redis), host: hostname() };
    try {
      await mkdir(this.path, { recursive: true, mode: 0o700 });
      await writeFile(this.invitation, JSON.stringify(invitation), { mode: 0o600, flag: "wx" });
    } catch (error) {
      throw new ServiceError(`cannot write the files for Slurm's jobs: ${messageOf(error)}; ${FOLDER_ADVICE}`);
    }
    for (const name of await readdir(this.parent)) {
      if (!name.startsWith(this.prefix) || name === this.name) continue;
      // A network file system refuses while a job of that run has its output open.
      await rm(join(this.parent, name), { recursive: true, force: true }).catch(() => {});
    }
  }

  async outputOf(id: string): Promise<string> {
    return (await readFile(join(this.path, `${id}.log`), "utf8").catch(() => "")).trimEnd();
  }

  /** Copies a job's output to where it outlasts the run, and describes it. Undefined if there is none to be seen. */
  async keepOutput(id: string): Promise<string | undefined> {
    const output = await this.outputOf(id);
    if (output === "") return undefined;
    const kept = `${this.path}-job-${id}.log`;
    const isKept = await writeFile(kept, `${output}\n`, { mode: 0o600 }).then(
      () => true,
      () => false,
    );
    const end = output.split("\n").filter(Boolean).slice(-LINES_SHOWN).join("\n").replace(/^/gm, "  ");
    return `Its output${isKept ? `, which is kept in ${kept},` : ""} ends:\n${end}`;
  }
}
