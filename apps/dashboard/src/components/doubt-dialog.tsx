import { ApiError } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { ActionDialog } from "./dialog.tsx";

/** Why the service doubts a sweep's stored results, if that is what `error` says. */
export function doubtIn(error: unknown): string | undefined {
  if (!(error instanceof ApiError && error.remedies.includes("reuse"))) return undefined;
  // The last line names the remedies as flags of a command.
  return error.message.split("\n").slice(0, -1).join("\n");
}

interface DoubtProps {
  reasons: string;
  run(remedy: "fresh" | "reuse"): Promise<unknown>;
  /** Why it cannot act now. */
  obstacle?: string | undefined;
  onClose(): void;
}

/** Asks whether to start over or to accept the stored results. */
export function DoubtDialog({ reasons, run, obstacle, onClose }: DoubtProps): JSX.Element {
  return (
    <ActionDialog
      title="The stored results are in doubt"
      action="Go on"
      run={(fields) => run(fields.get("remedy") as "fresh" | "reuse")}
      obstacle={obstacle}
      onClose={onClose}
    >
      <div class="notice caution">{reasons}</div>
      <label class="choice">
        <input type="radio" name="remedy" value="fresh" required />
        Start over
        <span class="note">
          Every trial runs again. The stored ones stay in the <code>history</code> view.
        </span>
      </label>
      <label class="choice">
        <input type="radio" name="remedy" value="reuse" required />
        Accept the stored results
        <span class="note">They are ranked together with new ones. Choose this if the change cannot affect them.</span>
      </label>
    </ActionDialog>
  );
}
