import { InputError } from "@sweeplab/core";
import type { BackgroundLoad, Edges, Instance } from "./instance.ts";
import { checkSize, MAX_VALUE } from "./limits.ts";

type Numbers = ArrayLike<number>;

export interface Edge {
  from: number;
  to: number;
  cost: number;
}

export interface Speeds {
  length: Numbers;
  mips: Numbers;
}

export interface Matrix {
  /** A row per task. */
  times: Numbers;
  machines: number;
}

/** An instance as a generator or reader puts it together: plain lists, which may hold defaults. */
export interface InstanceParts {
  work: Speeds | Matrix;
  /** In any order, but with no cycle and no edge twice. */
  edges?: readonly Edge[];
  release?: Numbers;
  priority?: Numbers;
  price?: Numbers;
  busyPower?: Numbers;
  idlePower?: Numbers;
  /** Any label per machine. */
  site?: readonly unknown[];
  load?: readonly { from: Numbers; share: Numbers }[];
  taskIds?: readonly string[];
  machineIds?: readonly string[];
}

/** The canonical form: parts that mean the same give equal instances. */
export function buildInstance({ work, ...parts }: InstanceParts): Instance {
  const machines = "mips" in work ? work.mips.length : work.machines;
  const tasks = "mips" in work ? work.length.length : work.times.length / machines || 0;
  checkSize(tasks, machines, parts.edges?.length);

  const instance: Instance = {
    tasks,
    machines,
    ...("mips" in work ? fromSpeeds(floats(work.length), floats(work.mips)) : { times: floats(work.times) }),
    edges: parts.edges?.length ? sortedEdges(parts.edges) : undefined,
    release: unlessAll(0, parts.release),
    priority: unlessAll(1, parts.priority),
    price: unlessAll(0, parts.price),
    busyPower: unlessAll(0, parts.busyPower),
    idlePower: unlessAll(0, parts.idlePower),
    site: parts.site && numberedSites(parts.site),
    load: parts.load && changingLoad(parts.load),
    taskIds: unlessIndexes(parts.taskIds),
    machineIds: unlessIndexes(parts.machineIds),
  };
  checkValues(instance);
  return Object.fromEntries(Object.entries(instance).filter(([, value]) => value !== undefined)) as Instance;
}

export function fromSpeeds(length: Float64Array, mips: Float64Array): Pick<Instance, "times" | "speeds"> {
  const times = new Float64Array(length.length * mips.length);
  for (let task = 0, cell = 0; task < length.length; task++) {
    for (let machine = 0; machine < mips.length; machine++) times[cell++] = length[task]! / mips[machine]!;
  }
  return { times, speeds: { length, mips } };
}

function floats(values: Numbers): Float64Array {
  const array = values instanceof Float64Array ? values : new Float64Array(values);
  // Adding 0 turns -0, whose bytes differ, into 0.
  for (let index = 0; index < array.length; index++) array[index]! += 0;
  return array;
}

function unlessAll(usual: number, values: Numbers | undefined): Float64Array | undefined {
  const array = values && floats(values);
  return array?.some((value) => value !== usual) ? array : undefined;
}

function unlessIndexes(ids: readonly string[] | undefined): readonly string[] | undefined {
  return ids?.some((id, index) => id !== String(index)) ? ids : undefined;
}

function sortedEdges(edges: readonly Edge[]): Edges {
  const sorted = edges.toSorted((a, b) => a.from - b.from || a.to - b.to);
  return {
    from: new Int32Array(sorted.map(({ from }) => from)),
    to: new Int32Array(sorted.map(({ to }) => to)),
    cost: floats(sorted.map(({ cost }) => cost)),
  };
}

function numberedSites(labels: readonly unknown[]): Int32Array | undefined {
  const numbers = new Map([...new Set(labels)].map((label, index) => [label, index]));
  return numbers.size > 1 ? Int32Array.from(labels, (label) => numbers.get(label)!) : undefined;
}

/** Each machine starts at full speed, and a step that repeats the share before it says nothing. */
function changingLoad(load: NonNullable<InstanceParts["load"]>): BackgroundLoad[] | undefined {
  const machines = load.map(({ from, share }) => {
    const written = Array.from(from, (time, index) => ({ time, share: share[index]! }));
    const steps = (from[0] === 0 ? written : [{ time: 0, share: 1 }, ...written]).filter(
      (step, index, all) => step.share !== all[index - 1]?.share,
    );
    return { from: floats(steps.map(({ time }) => time)), share: floats(steps.map((step) => step.share)) };
  });
  return machines.some(({ share }) => share.some((value) => value !== 1)) ? machines : undefined;
}

/** What only shows once the parts are put together, such as a huge length on a tiny speed. */
function checkValues({ times, edges, release, priority }: Instance): void {
  for (const seconds of [times, edges?.cost ?? [], release ?? []]) {
    for (let index = 0; index < seconds.length; index++) {
      if (seconds[index]! <= MAX_VALUE) continue;
      throw new InputError(`a time comes to ${seconds[index]} seconds; the limit is ${MAX_VALUE}, so check the units`);
    }
  }
  if (priority?.every((value) => value === 0)) throw new InputError("every priority is 0; raise at least one");
}
