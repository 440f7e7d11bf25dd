// Coordinates every submitted sweep. Storing results blocks this process, and never the one that answers requests.
import { Supervisor, type SupervisorOptions } from "@sweeplab/library/service";
import { printable } from "@sweeplab/reporter";
import { offer } from "./offer.ts";

export type Order =
  | { action: "look" | "close" }
  | { action: "start"; sweep: string; retryFailed: boolean }
  | { action: "stop"; sweep: string; state: "paused" | "cancelled" };

let supervisor: Supervisor | undefined;

const methods = {
  /** Every order brings the options, so that a process which replaces a dead one carries on by itself. */
  async obey(options: SupervisorOptions, order: Order) {
    supervisor ??= await Supervisor.open(options, (line) => console.error(printable(line)));
    if (order.action === "start") await supervisor.start(order.sweep, order.retryFailed);
    if (order.action === "stop") await supervisor.stop(order.sweep, order.state);
    if (order.action === "look") await supervisor.carryOn();
    const supervision = await supervisor.describe();
    if (order.action === "close") await supervisor.close();
    return supervision;
  },
};
export type SupervisorApi = typeof methods;

offer(methods);
