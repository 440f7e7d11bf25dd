import type { JSX } from "preact";
import { Empty, Loading } from "../../components/states.tsx";

/** In place of a trial that is not where the address says. */
export function Lost({ trial, state }: { trial: number | string; state: "seeking" | "gone" }): JSX.Element {
  if (state === "seeking") return <Loading />;
  return (
    <div role="alert">
      <Empty title={`There is no trial ${trial}`}>
        <p>Its sweep may have been removed.</p>
        <a href="#/">Back to the sweeps</a>
      </Empty>
    </div>
  );
}
