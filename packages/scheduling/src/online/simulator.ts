import FlatQueue from "flatqueue";
import type { Instance } from "../instance.ts";
import { arrivalOrder } from "../precedence.ts";
import { finishUnderLoad } from "../scoring/timeline.ts";

/** A task from the moment that it arrives. Policies learn of tasks in no other way. */
export interface Arrival {
  readonly task: number;
  readonly release: number;
  readonly priority: number;
  /** Per machine: seconds at advertised speed. */
  readonly times: Float64Array;
}

export interface Completion {
  readonly task: number;
  readonly machine: number;
  /** Seconds that it should have run at advertised speed, and that it did run. */
  readonly advertised: number;
  readonly actual: number;
}

/** What can be seen of a machine from outside. Its background load cannot. */
export interface MachineView {
  readonly running: { readonly since: number; readonly advertised: number } | undefined;
  /** Advertised seconds of the tasks that wait behind the running one. */
  readonly queued: number;
  /** When it last finished a task. */
  readonly idleSince: number;
  /**
   * False once the machine has stood idle while the task waited. Scoring starts each task as early as it can, so the
   * task would count as started before the policy chose the machine, with knowledge that it did not have then.
   */
  accepts(arrival: Arrival): boolean;
}

/** One moment at which tasks arrived or finished. */
export interface Moment {
  readonly now: number;
  readonly arrived: readonly Arrival[];
  readonly completed: readonly Completion[];
  readonly machines: readonly MachineView[];
  /** Puts an arrived task at the end of a machine's queue, for good. */
  dispatch(arrival: Arrival, machine: number): void;
}

/** Decides without knowing the future. It may hold tasks back for a later moment. */
export type Policy = (moment: Moment) => void;

/** Plays independent tasks against a policy, event by event, and returns the schedule that came about. */
export function simulate(instance: Instance, policy: Policy): { assignment: Int32Array; order: Int32Array } {
  return new Simulation(instance).run(policy);
}

class Machine implements MachineView {
  running: { task: number; since: number; advertised: number } | undefined;
  queued = 0;
  /** Tasks with their advertised times, by order of dispatch. */
  readonly queue = new FlatQueue<{ task: number; advertised: number }>();

  idleSince = 0;

  constructor(private readonly clock: { readonly now: number }) {}

  accepts({ release }: Arrival): boolean {
    return this.running !== undefined || Math.max(release, this.idleSince) === this.clock.now;
  }
}

class Simulation {
  private readonly machines: Machine[];
  /** The busy machines, by when they will really finish. */
  private readonly finishing = new FlatQueue<number>();
  private readonly assignment: Int32Array;
  private readonly order: number[] = [];
  now = 0;

  constructor(private readonly instance: Instance) {
    this.machines = Array.from({ length: instance.machines }, () => new Machine(this));
    this.assignment = new Int32Array(instance.tasks);
  }

  run(policy: Policy): { assignment: Int32Array; order: Int32Array } {
    const { tasks, release } = this.instance;
    const releaseOf = (task: number | undefined): number => (task === undefined ? Infinity : (release?.[task] ?? 0));
    const coming = [...arrivalOrder(this.instance)].reverse();
    const dispatch = (arrival: Arrival, machine: number): void => this.enqueue(arrival, machine);
    while (this.order.length < tasks) {
      this.now = Math.min(releaseOf(coming.at(-1)), this.finishing.peekValue() ?? Infinity);
      if (this.now === Infinity) throw new Error(`the policy never dispatched ${tasks - this.order.length} tasks`);
      const completed: Completion[] = [];
      while (this.finishing.peekValue() === this.now) completed.push(this.complete(this.finishing.pop()!));
      const arrived: Arrival[] = [];
      while (releaseOf(coming.at(-1)) === this.now) arrived.push(this.arrival(coming.pop()!));
      policy({ now: this.now, arrived, completed, machines: this.machines, dispatch });
    }
    return { assignment: this.assignment, order: Int32Array.from(this.order) };
  }

  private arrival(task: number): Arrival {
    const { machines, times, priority } = this.instance;
    return {
      task,
      release: this.now,
      priority: priority?.[task] ?? 1,
      times: times.subarray(task * machines, (task + 1) * machines),
    };
  }

  private enqueue(arrival: Arrival, index: number): void {
    const machine = this.machines[index]!;
    const [task, advertised] = [arrival.task, arrival.times[index]!];
    if (!machine.accepts(arrival)) throw new Error(`machine ${index} stood idle while task ${task} waited for it`);
    this.assignment[task] = index;
    machine.queue.push({ task, advertised }, this.order.push(task));
    machine.queued += advertised;
    if (!machine.running) this.startNext(index);
  }

  private complete(index: number): Completion {
    const { task, since, advertised } = this.machines[index]!.running!;
    this.machines[index]!.idleSince = this.now;
    this.startNext(index);
    return { task, machine: index, advertised, actual: this.now - since };
  }

  private startNext(index: number): void {
    const machine = this.machines[index]!;
    const next = machine.queue.pop();
    machine.running = next && { task: next.task, advertised: next.advertised, since: this.now };
    if (!next) return;
    machine.queued = machine.queue.length === 0 ? 0 : Math.max(0, machine.queued - next.advertised);
    const load = this.instance.load?.[index];
    this.finishing.push(index, load ? finishUnderLoad(load, this.now, next.advertised) : this.now + next.advertised);
  }
}
