import type { Instance } from "../instance.ts";
import { defaultOrder } from "../precedence.ts";
import type { Trace } from "./trace.ts";

/** The best schedule seen in a trial. */
export class Best {
  cost = Infinity;
  readonly assignment: Int32Array;
  order: Int32Array;
  /** Who wrote last. A cursor that finds itself here copies only what it has changed since. */
  writer: object | undefined;
  private ownOrder: Int32Array | undefined;

  constructor(
    private readonly instance: Instance,
    private readonly trace: Trace,
  ) {
    this.assignment = new Int32Array(instance.tasks);
    this.order = defaultOrder(instance);
  }

  /** Keeps a copy of the schedule if it is better. */
  offer(cost: number, assignment: ArrayLike<number>, order: Int32Array): void {
    if (!(cost < this.cost)) return;
    this.improve(cost, undefined);
    this.assignment.set(assignment);
    this.copyOrder(order);
  }

  /** Records a better cost, whose schedule `writer` fills in. */
  improve(cost: number, writer: object | undefined): void {
    this.cost = cost;
    this.writer = writer;
    this.trace.record(cost);
  }

  copyOrder(order: Int32Array): void {
    if (order === defaultOrder(this.instance)) {
      this.order = order;
      return;
    }
    this.ownOrder ??= new Int32Array(order.length);
    this.ownOrder.set(order);
    this.order = this.ownOrder;
  }
}
