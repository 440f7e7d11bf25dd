import type { Instance } from "@sweeplab/scheduling";

export const ONLINE_DETAILS =
  "An online policy: it sees arrived tasks, advertised speeds, queues and past completions, but never the " +
  "background load or the future. It acts the same for every objective, and chooses the order.";

export const refuseGraphs = ({ edges }: Instance): string | undefined =>
  edges && "it schedules independent tasks, and this is a task graph; try heft";
