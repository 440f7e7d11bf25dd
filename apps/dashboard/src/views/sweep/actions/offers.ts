import type { Action, SweepDetails } from "@sweeplab/server/client";

export interface SweepDialogProps {
  sweep: SweepDetails;
  onClose(): void;
}

/** Why an action that was on offer is no longer, as when someone else has started the sweep behind an open dialog. */
export function obstacleTo(action: Action, { actions, state, cannotRun }: SweepDetails): string | undefined {
  if (actions.includes(action)) return undefined;
  if (state === "running") return "The sweep has been started meanwhile. This has to wait until it stops.";
  return cannotRun ?? "The sweep has changed meanwhile, and this no longer applies to it.";
}
