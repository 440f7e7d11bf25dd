import { counted, describeStep, duration } from "@sweeplab/reporter/progress";
import { type Sweep, trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { type Column, Table } from "../../../components/table.tsx";
import { useHeld } from "../findings/use-held.ts";

/** The trials that have no result yet. They come below the others, which would otherwise move as these come and go. */
export function Running({ sweep }: { sweep: Sweep }): JSX.Element | null {
  const running = useHeld(sweep.running);
  if (running.length === 0) return null;
  const columns: Column<Sweep["running"][number]>[] = [
    {
      title: "Trial",
      look: "tight",
      cell: ({ trial }) => <a href={trialLink(trial, { sweep: sweep.name })}>{trial}</a>,
    },
    { title: "Runs", look: "clipped", cell: ({ description }) => <span title={description}>{description}</span> },
    { title: "Progress", look: "tight", cell: (one) => describeStep(one) || "–" },
    { title: "Time", look: "number", cell: ({ seconds }) => duration(seconds) },
    { title: "Worker", look: "tight", cell: ({ worker }) => worker },
    { title: "Last line", look: "faint clipped", cell: ({ lastLine }) => lastLine ?? "–" },
  ];
  return (
    <>
      <h2>{counted(running.length, "running trial")}</h2>
      <div class="card flush dense">
        <Table label="Running now" columns={columns} rows={running} keyOf={({ trial }) => trial} />
      </div>
    </>
  );
}
