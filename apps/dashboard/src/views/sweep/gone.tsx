import type { JSX } from "preact";
import { Empty, Loaded } from "../../components/states.tsx";
import { LIVE_MS, useAnswer } from "../../data.ts";
import { renamedLink } from "./actions/manage-dialogs.tsx";

interface GoneProps {
  reference: string;
  id: number;
  /** Given when another sweep has the name now. */
  onShowOther?: (() => void) | undefined;
}

/** In place of a sweep that no longer goes by the name in the address. */
export function Gone({ reference, id, onShowOther }: GoneProps): JSX.Element {
  const found = useAnswer("/sweep-page", { query: { id } }, { everyMs: LIVE_MS });
  return (
    <Loaded resource={found}>
      {({ sweeps: [sweep] }) => (
        <div role="alert">
          <Empty title={`“${reference}” has been ${sweep ? "renamed" : "removed"}`}>
            {sweep && (
              <p>
                It is now <a href={renamedLink(sweep.name)}>{sweep.name}</a>.
              </p>
            )}
            {onShowOther && (
              <button type="button" onClick={onShowOther}>
                Show the sweep that has this name now
              </button>
            )}
            <a href="#/">Back to the sweeps</a>
          </Empty>
        </div>
      )}
    </Loaded>
  );
}

/** In place of a sweep that this tab has never seen, as after following an old link. `reason` is the service's. */
export function Unknown({ reference, reason }: { reference: string; reason: string }): JSX.Element {
  return (
    <div role="alert">
      <Empty title={`There is no sweep “${reference}”`}>
        <p>It may have been renamed or removed.</p>
        <p class="note">{reason}</p>
        <a href="#/">Back to the sweeps</a>
      </Empty>
    </div>
  );
}
