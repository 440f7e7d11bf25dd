import { hashBytes, SourceDocument } from "@sweeplab/core";
import { expect, it } from "vitest";
import * as z from "zod";
import { encodeInstance } from "../encoding.ts";
import type { Instance } from "../instance.ts";
import { scheduling } from "../problem.ts";
import { sum } from "../scoring/totals.ts";
import { generateEntry, generateInstances, generatorEntrySchema } from "./index.ts";

type Written = Parameters<typeof generateInstances>[0];

const hashOf = ({ instance }: { instance: Instance }): string => hashBytes(encodeInstance(instance));
const only = (written: Written): Instance => generateInstances(written)[0]!.instance;
const mean = (values: Float64Array): number => sum(values) / values.length;

it("names one instance per size and count", () => {
  const made = generateInstances({ generate: "cloud", tasks: [10, 20], count: 2, group: "small" });
  expect(made.map(({ name }) => name)).toEqual(["cloud-10x5-1", "cloud-10x5-2", "cloud-20x5-1", "cloud-20x5-2"]);
  expect(made[0]!.group).toBe("small");
});

it.each(["cloud", "grid", "braun", "layered", "online"] as const)(
  "%s keeps its instances as an entry grows",
  (generate) => {
    const hashes = (more: object = {}): string[] => generateInstances({ generate, tasks: 12, ...more }).map(hashOf);
    const grown = hashes({ tasks: [5, 12], count: 2, name: "other" });
    const heldOut = [...generateEntry(generatorEntrySchema.parse({ generate, tasks: 12 }), true)];
    expect(grown).toEqual(expect.arrayContaining(hashes()));
    const all = [...grown, ...hashes({ seed: 2 }), ...heldOut.map(hashOf)];
    expect(new Set(all).size).toBe(all.length);
    expect(heldOut[0]!.name).toMatch(/-test-1$/);
    // Stored trials are found by these hashes.
    expect(hashes()[0]).toMatchSnapshot();
  },
);

it("adds prices without changing the times", () => {
  const priced = only({ generate: "cloud", tasks: 9, price: { min: 1, max: 2 }, idlePower: 70 });
  expect(priced.times).toEqual(only({ generate: "cloud", tasks: 9 }).times);
  expect(priced.price!.every((price) => price >= 1 && price < 2)).toBe(true);
  expect([...priced.idlePower!]).toEqual([70, 70, 70, 70, 70]);
});

it.each(["cloud", "grid", "braun", "layered", "online"] as const)("%s shuffles whole machines", (generate) => {
  const machinesOf = ({ instance }: { instance: Instance }): string[] =>
    Array.from({ length: instance.machines }, (_, machine) =>
      JSON.stringify([
        [...instance.times.filter((_, cell) => cell % instance.machines === machine)],
        instance.price![machine],
        instance.load?.[machine],
        instance.site?.filter((site) => site === instance.site![machine]).length,
      ]),
    );
  const written = { generate, tasks: 6, count: 8, price: { min: 1, max: 2 } };
  const plain = generateInstances(written).map(machinesOf);
  const shuffled = generateInstances({ ...written, shuffle: true }).map(machinesOf);
  expect(shuffled.map((machines) => machines.toSorted())).toEqual(plain.map((machines) => machines.toSorted()));
  const orders = shuffled.map((machines, at) => machines.map((machine) => plain[at]!.indexOf(machine)).join());
  expect(new Set(orders).size).toBeGreaterThan(0.8 * orders.length);
});

it("gives each Braun class its consistency and its scale", () => {
  const made = generateInstances({ generate: "braun", tasks: 2000 });
  expect(made).toHaveLength(12);
  for (const { name, instance } of made) {
    const [, kind, tasks, machines] = /u_(.)_(..)(..)/.exec(name)!;
    const ascends = (step: number): boolean =>
      instance.times.every((time, cell, all) => cell % 16 < step || cell % step > 0 || time >= all[cell - step]!);
    expect([ascends(1), ascends(2)], name).toEqual([kind === "c", kind !== "i"]);
    const expected = (tasks === "hi" ? 1500.5 : 50.5) * (machines === "hi" ? 500.5 : 5.5);
    expect(mean(instance.times) / expected).toBeCloseTo(1, 1);
  }
});

it("gives graphs their parents and communication", () => {
  const { edges, times } = only({ generate: "layered", tasks: 3000, parents: 2, ccr: 5 });
  expect(edges!.from.every((from, edge) => from < edges!.to[edge]!)).toBe(true);
  expect(edges!.cost.length / 3000).toBeCloseTo(2, 0);
  expect(mean(edges!.cost) / mean(times)).toBeCloseTo(5, 0);
  expect(only({ generate: "grid", tasks: 80, parents: 0 }).edges).toBeUndefined();
});

it("lets work arrive at the stated share of what the machines can do", () => {
  const { speeds, release } = only({ generate: "online", tasks: 2000, traffic: 0.5, share: { min: 0.4, max: 0.4 } });
  expect(sum(speeds!.length) / (0.4 * sum(speeds!.mips) * release!.at(-1)!)).toBeCloseTo(0.5, 2);
});

it.each([
  [{ generate: "cloud", tasks: 5, mips: { min: 1, max: 2 } }, "needs the number of machines"],
  [{ generate: "cloud", tasks: 5, machines: 7 }, "mips lists 5 speeds"],
  [{ generate: "cloud", tasks: 5, price: [1, 2] }, "2 values for 5 machines"],
  [{ generate: "braun", tasks: [5, 1e6], machines: 1000 }, "the limit is 50000000"],
  [{ generate: "online", tasks: 5, traffic: 1e-300 }, "the limit is 1e+30"],
  [{ generate: "layered", tasks: 1e6, parents: 50 }, "edges are too many"],
] as [Written, string][])("refuses %j", (written, message) => {
  expect(() => generateInstances(written)).toThrow(message);
});

it.each([
  ["generate: clod\ntasks: 3", "did you mean cloud?"],
  ["generate: cloud\ntasks: 3\nlenght: 3", 's.yaml:3: lenght: unknown key "lenght"; did you mean length?'],
  ["file: x\nmipz: [1]\nbandwith: 3", "did you mean bandwidth?"],
  ["generate: cloud\ntasks: 3\nlength: {min: 5, max: 1}", "min must not be above max"],
])("explains a faulty entry: %j", (text, message) => {
  expect(() => new SourceDocument("s.yaml", text).parse(scheduling.entrySchema)).toThrow(message);
});

it("has an entry schema that JSON Schema can state without references", () => {
  expect(JSON.stringify(z.toJSONSchema(scheduling.entrySchema, { io: "input" }))).not.toContain("$ref");
});
