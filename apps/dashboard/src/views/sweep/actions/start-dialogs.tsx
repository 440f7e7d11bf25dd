import { counted } from "@sweeplab/reporter/progress";
import type { SweepDetails } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { ActionDialog } from "../../../components/dialog.tsx";
import { obstacleTo, type SweepDialogProps } from "./offers.ts";
import type { Start } from "./starting.ts";

interface StartProps extends SweepDialogProps {
  onStart(request: Start): Promise<void>;
}

const SIZES: Record<NonNullable<SweepDetails["size"]>["key"], { label: string; now(total: number): string }> = {
  trials: { label: "Trials in all", now: (total) => `The search is set to ${counted(total, "trial")}` },
  spend: { label: "Run time in all", now: (total) => `The search may spend ${total}, in the objective's unit` },
  seeds: { label: "Seeds in all", now: (total) => `Each configuration runs with ${counted(total, "seed")}` },
};

export function ExtendDialog({ sweep, onStart, onClose }: StartProps): JSX.Element | null {
  if (!sweep.size) return null;
  const { key, total } = sweep.size;
  const isWhole = key !== "spend";
  return (
    <ActionDialog
      title="Run more trials"
      action="Run"
      run={(fields) => onStart({ verb: "extend", total: { [key]: Number(fields.get("total")) } })}
      obstacle={obstacleTo("extend", sweep)}
      onClose={onClose}
    >
      <p>{SIZES[key].now(total)}. A larger total keeps every result, and runs only what is missing.</p>
      {key === "trials" && (
        <p>
          The total counts full trials' worth of work, without confirmation. A pruned trial counts for the part that it
          ran, so more trials than that can start.
        </p>
      )}
      <label>
        {SIZES[key].label}
        <input
          name="total"
          type="number"
          required
          min={isWhole ? total + 1 : total}
          step={isWhole ? 1 : "any"}
          placeholder={`more than ${total}`}
        />
      </label>
      <p class="note">
        It becomes revision {sweep.revision + 1}. If you run the sweep file again, give it the same <code>{key}</code>.
      </p>
    </ActionDialog>
  );
}

export function ConfirmDialog({ sweep, onStart, onClose }: StartProps): JSX.Element {
  const { sizeBy, state, planned, done, revision } = sweep;
  const isBySize = sizeBy.length > 0 && state === "finished";
  const setting = <code>{`confirm: {by: ${sizeBy.length > 1 ? `[${sizeBy.join(", ")}]` : sizeBy[0]}}`}</code>;
  return (
    <ActionDialog
      title="Confirm the finalists"
      action="Confirm"
      run={() => onStart({ verb: "confirm", ...(isBySize && { by: sizeBy }) })}
      obstacle={obstacleTo("confirm", sweep)}
      onClose={onClose}
    >
      <p>
        The best configurations {isBySize ? "of each size" : "so far"} run again on new seeds, so that luck in picking
        them cannot flatter the verdict.
      </p>
      {planned > done && !isBySize && <p>Trials that the search still lacks are left for a later run.</p>}
      {isBySize && (
        <p class="note">
          It becomes revision {revision + 1}. If you run the sweep file again, give it {setting}.
        </p>
      )}
      {sizeBy.length > 0 && !isBySize && (
        <p>
          These are the best over all sizes. To confirm each size's own, resume the sweep, and confirm once it has
          finished.
        </p>
      )}
    </ActionDialog>
  );
}
