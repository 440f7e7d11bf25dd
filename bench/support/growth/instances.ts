import { buildInstance, generateInstances, type Instance } from "@sweeplab/scheduling";

const MACHINES = 12;
/** Lets every metric be the objective. */
const RATES = { price: { min: 1, max: 3 }, busyPower: 200, idlePower: 70 };

const SPEEDS = { generate: "cloud", mips: { min: 500, max: 5000 } } as const;
const MATRIX = { generate: "braun", class: "u_i_hihi" } as const;

type Entry = Parameters<typeof generateInstances>[0];
type Kind = (size: number) => Instance;

const generated =
  (entry: Partial<Entry>, machines: number = MACHINES): Kind =>
  (tasks) =>
    generateInstances({ ...entry, ...RATES, tasks, machines } as Entry)[0]!.instance;

const range = (count: number): number[] => [...Array(count).keys()];

function withParents(instance: Instance, parentsOf: (task: number) => number[]): Instance {
  const links = range(instance.tasks).flatMap((to) => parentsOf(to).map((from) => ({ from, to, cost: 1 + (to % 3) })));
  return { ...instance, edges: buildInstance({ work: instance, edges: links }).edges };
}

const forkJoin =
  (kind: Kind): Kind =>
  (tasks) =>
    withParents(kind(tasks), (task) => (task === 0 ? [] : task < tasks - 1 ? [0] : range(task)));

/** An instance of each kind, whose numbers are in proportion to `size`: that many tasks, unless it says otherwise. */
export const KINDS: Record<string, Kind> = {
  speeds: generated(SPEEDS),
  matrix: generated(MATRIX),
  "consistent matrix": generated({ generate: "braun", class: "u_c_hihi" }),
  "sparse graph": generated({ generate: "grid" }),
  "layered graph": generated({ generate: "layered" }),
  "arrivals under load": generated({ generate: "online" }),
  "a backlog under load": generated({ generate: "online", traffic: 5 }),
  "a backlog beside a useless machine": generated({ generate: "online", traffic: 5, mips: [1000, 1200, 0.001] }, 3),
  "a matrix with release times": (tasks) => ({
    ...generated({ generate: "grid", parents: 0 })(tasks),
    release: Float64Array.from(range(tasks), (task) => ((task * 7919) % tasks) / 4),
  }),
  "a graph with arrivals and load": (tasks) =>
    withParents(generated({ generate: "online" })(tasks), (task) => (task > 0 ? [task >> 1] : [])),
  "a chain": (tasks) => withParents(generated(SPEEDS)(tasks), (task) => (task > 0 ? [task - 1] : [])),
  "a fork-join with speeds": forkJoin(generated(SPEEDS)),
  "a fork-join matrix": forkJoin(generated(MATRIX)),
  "a complete graph of 10 × size edges": (size) =>
    withParents(generated(SPEEDS)(Math.round(Math.sqrt(20 * size))), range),
  "equal times": generated({ generate: "grid", parents: 0, times: { min: 1, max: 1 } }),
  "equal machines": generated({ generate: "cloud", mips: { min: 1000, max: 1000 } }),
  "20 tasks on size / 2 speeds": (size) => generated(SPEEDS, size / 2)(20),
  "a matrix of 20 tasks on size / 2 machines": (size) => generated(MATRIX, size / 2)(20),
};
