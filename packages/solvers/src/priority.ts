import { type Arrival, defineSolver, type Policy, simulate } from "@sweeplab/scheduling";
import FlatQueue from "flatqueue";
import { ONLINE_DETAILS, refuseGraphs } from "./online/policy.ts";
import { lowestOf } from "./operators/lowest.ts";

export const priority = defineSolver({
  name: "priority",
  description: "Gives the most urgent waiting task the fastest free machine",
  details: ["The baseline of Lü Changguo's thesis (2007). Equal priorities go in order of arrival.", ONLINE_DETAILS],
  deterministic: true,
  refuses: refuseGraphs,
  solve: ({ instance }) => simulate(instance, mostUrgentFirst()),
});

function mostUrgentFirst(): Policy {
  /** The waiting tasks: a line per priority, and those lines by priority. */
  const lines = new Map<number, { arrivals: Arrival[]; served: number }>();
  const priorities = new FlatQueue<number>();
  return ({ arrived, machines, dispatch }) => {
    for (const arrival of arrived) {
      if (!lines.has(arrival.priority)) {
        lines.set(arrival.priority, { arrivals: [], served: 0 });
        priorities.push(arrival.priority, -arrival.priority);
      }
      lines.get(arrival.priority)!.arrivals.push(arrival);
    }
    while (priorities.length > 0 && machines.some(({ running }) => !running)) {
      const line = lines.get(priorities.peek()!)!;
      const arrival = line.arrivals[line.served++]!;
      if (line.served === line.arrivals.length) lines.delete(priorities.pop()!);
      const fastest = lowestOf(machines.length, (index) =>
        machines[index]!.running ? Infinity : arrival.times[index]!,
      );
      dispatch(arrival, fastest);
    }
  };
}
