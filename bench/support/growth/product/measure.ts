import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "@sweeplab/core";
import { builtCli, inTemporaryFolder } from "../../command.ts";
import { withService } from "../../service.ts";
import { type Offered, offeredBy } from "./coverage.ts";
import { Meter, type Use } from "./meter.ts";
import { Service } from "./service.ts";
import { WORKLOADS } from "./workloads/index.ts";

export interface Measurement {
  /** By workload, in the order of its cases, which is the same at every scale. */
  uses: Map<string, Use[]>;
  failures: string[];
  serviceMegabytes: number;
  offered: Offered;
}

/** Runs the workloads in turn, in one new folder, with one database and one service. */
export async function measureAll(names: string[], scale: number): Promise<Measurement> {
  const library = await import(new URL("index.js", pathToFileURL(builtCli())).href);
  return inTemporaryFolder((folder) =>
    withService(builtCli(), ["--db", join(folder, "sweeplab.db"), "--allow-code"], async (link, pid) => {
      const service = new Service(link, pid);
      await service.warmUp();
      const uses = new Map<string, Use[]>();
      const failures: string[] = [];
      const home = process.cwd();
      process.chdir(folder);
      for (const name of names) {
        const meter = new Meter(library, service);
        await WORKLOADS[name]!(meter, scale).catch((error) => failures.push(`${name} × ${scale}: ${messageOf(error)}`));
        uses.set(name, meter.uses);
      }
      process.chdir(home);
      return { uses, failures, serviceMegabytes: service.peakMegabytes(), offered: await offeredBy(library, service) };
    }),
  );
}
