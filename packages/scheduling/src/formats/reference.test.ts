import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { dataPath, describeWithData, referenceRows } from "../../../../test/support/reference-data.ts";
import { forwardPaths } from "../bounds/paths.ts";
import type { Instance } from "../instance.ts";
import { sum } from "../scoring/totals.ts";
import { readInstance } from "./index.ts";
import type { FileEntry } from "./reader.ts";

const load = async (file: string, options: Partial<FileEntry> = {}): Promise<Instance> =>
  (await readInstance(file, readFileSync(dataPath(file)), { file, ...options })).instance;

describeWithData("public files", () => {
  it("workflows have the reference size, work, critical path and data", async () => {
    const rows = await referenceRows("workflows");
    expect(rows).toHaveLength(12);
    for (const row of rows) {
      const instance = await load(`workflows/${row.file}`, { mips: [1000], bandwidth: 1 });
      const { tasks, times, edges } = instance;
      const counts = [tasks, edges!.cost.length, sum(edges!.cost)];
      expect(counts, row.file).toEqual([row.tasks, row.edges, row.edge_bytes_producer].map(Number));
      expect(sum(times)).toBeCloseTo(Number(row.total_runtime), 3);
      expect(forwardPaths(instance).longest).toBeCloseTo(Number(row.critical_path), 3);
    }
  });

  it("an ETC file is the same instance with and without its header", async () => {
    const bare = await load("braun/u_c_hihi.0.no-header-crlf", { tasks: 512, machines: 16 });
    expect(bare).toEqual(await load("braun/u_c_hihi.0"));
  });

  it("job lists have the reference totals", async () => {
    expect(sum((await load("workloads/GoCJ_Dataset_1000.txt", { mips: [1] })).times)).toBe(129662000);
    const log = await load("workloads/NASA-iPSC-1993-3.1-cln.first2000.swf", { mips: [1000] });
    expect([log.tasks, sum(log.times)]).toEqual([2000, 1228769]);
  });
});
