import { Random } from "@sweeplab/core";
import { type Instance, metricsOf, orderBy, sampleInstance } from "@sweeplab/scheduling";
import { expect, test } from "vitest";
import { randomAssignment } from "./draws.ts";
import { exchangeLists, type MachineLists, mutateLists } from "./machine-lists.ts";

const marked = Uint8Array.of(0, 1, 0, 0, 1, 0);

const listOf = ({ assignment, order }: MachineLists, machine: number): number[] =>
  [...order!].filter((task) => assignment[task] === machine);

/** Two random parents, and their children. */
function family(instance: Instance, random: Random): Record<"parents" | "children", MachineLists[]> {
  const parents = [0, 1].map(() => ({
    assignment: randomAssignment(instance, random),
    order: orderBy(
      instance,
      Array.from({ length: instance.tasks }, () => random.float()),
    ),
  }));
  const children = structuredClone(parents);
  exchangeLists(instance, children[0]!, children[1]!, marked);
  return { parents, children };
}

test("a child has the other parent's lists, in order, on marked machines, and keeps what it can elsewhere", () => {
  const random = Random.of("lists");
  const { parents, children } = family(sampleInstance(random, 60, 6), random);
  for (const [index, child] of children.entries()) {
    const [own, other] = [parents[index]!, parents[1 - index]!];
    for (const [machine, isMarked] of marked.entries()) {
      const list = listOf(child, machine);
      const kept = listOf(own, machine).filter((task) => !marked[other.assignment[task]!]);
      const displaced = listOf(other, machine).filter((task) => marked[own.assignment[task]!]);
      if (isMarked) expect(list).toEqual(listOf(other, machine));
      else expect(list.filter((task) => !displaced.includes(task))).toEqual(kept);
      expect(list).toEqual(expect.arrayContaining(displaced));
    }
  }
});

test("on a graph, children list every task once, after its parents", () => {
  const random = Random.of("graph");
  const instance = sampleInstance(random, 60, 6, ["edges"]);
  for (let round = 0; round < 20; round++) {
    for (const child of family(instance, random).children) expect(() => metricsOf(instance, child)).not.toThrow();
  }
});

test("a mutation takes from every machine that has tasks equally often, however long its list", () => {
  const random = Random.of("mutation");
  const parent = Int32Array.from({ length: 200 }, (_, task) => (task < 20 ? 0 : 1));
  const taken = [0, 0];
  for (let round = 0; round < 4000; round++) {
    const child = parent.slice();
    mutateLists(child, 3, 0.25, random);
    for (const [task, machine] of parent.entries()) if (child[task] !== machine) taken[machine]!++;
  }
  for (const count of taken) expect(Math.abs(count / 500 - 1)).toBeLessThan(0.2);
});
