import { significant } from "@sweeplab/reporter/numbers";
import { type ResultColumn, type Search, type SweepDetails, type TrialRow, trialLink } from "@sweeplab/server/client";
import type { ComponentChildren, JSX } from "preact";
import { linkWith } from "../../../address.ts";
import { Badge } from "../../../components/parts.tsx";
import { type Column, Table } from "../../../components/table.tsx";
import { DIGITS, textIn } from "../../trial/cells.ts";
import { KIND_TITLES } from "./columns.ts";
import type { Selection } from "./selection.tsx";
import type { View } from "./view.ts";

interface TableProps {
  reference: string;
  sweep: Pick<SweepDetails, "objective" | "maximized">;
  view: View;
  columns: ResultColumn[];
  rows: TrialRow[];
  selection: Selection;
  nameOf(key: string): string;
  onFilter(key: string): void;
}

/** Pressing a heading sorts one way, then the other, and then not at all. An objective starts with its best. */
function nextOrder({ sort, order }: View, key: string, isMaximized: boolean): Search {
  const [first, second] = isMaximized ? ["desc", undefined] : [undefined, "desc"];
  if (sort !== key) return { sort: key, order: first, offset: null };
  return order === first ? { order: second, offset: null } : { sort: null, order: null, offset: null };
}

function LastReported({ step, value }: NonNullable<TrialRow["lastReported"]>): JSX.Element {
  return (
    <span class="faint last-reported" title="The last value that it reported before it was pruned">
      <small>at step {step}:</small> {value === null ? "diverged" : significant(value, DIGITS.table)}
    </span>
  );
}

const FUNNEL = (
  <svg viewBox="0 0 12 12" width="12" height="12" aria-hidden="true">
    <path d="M1 2h10L7.2 6.5V11L4.8 9.8V6.5z" fill="currentColor" />
  </svg>
);

export function TrialsTable(props: TableProps): JSX.Element {
  const { reference, sweep, view, columns, rows, selection, nameOf, onFilter } = props;
  const { objective, maximized } = sweep;

  function cellOf(row: TrialRow, key: string): ComponentChildren {
    const { trial, stage, solver, instance, status } = row;
    if (key === "status") return <Badge state={status} />;
    if (key === "value" && row.lastReported) return <LastReported {...row.lastReported} />;
    if (key !== "trial")
      return <span title={textIn(row, key, DIGITS.page)}>{textIn(row, key, DIGITS.table) ?? "–"}</span>;
    return (
      <>
        <input
          type="checkbox"
          aria-label={`Select trial ${trial}`}
          checked={selection.trials.includes(trial)}
          onChange={() => selection.toggle(trial)}
        />
        <a href={trialLink(trial, { sweep: reference, stage, solver, instance })}>{trial}</a>
      </>
    );
  }

  const laidOut = columns.map(({ key, name, kind, hasOthers }, index): Column<TrialRow> => {
    const isMaximized = key === "value" ? maximized.includes(objective) : kind === "metric" && maximized.includes(name);
    const startsKind = index > 0 && columns[index - 1]!.kind !== kind;
    const caption = key === "value" ? objective !== "value" && objective : startsKind && KIND_TITLES[kind];
    const look = key === "trial" ? "tight" : key === "error" ? "bad clipped" : hasOthers ? "clipped" : "number";
    return {
      id: key,
      look: startsKind ? `${look} starts-kind` : look,
      sorted: view.sort !== key ? undefined : view.order ? "descending" : "ascending",
      cell: (row) => cellOf(row, key),
      title: (
        <>
          {caption && <small>{caption}</small>}
          <a href={linkWith(nextOrder(view, key, isMaximized))}>{nameOf(key)}</a>
          <button
            type="button"
            class={Object.hasOwn(view.where, key) ? "chosen" : "quiet"}
            aria-label={`Filter by ${nameOf(key)}`}
            onClick={() => onFilter(key)}
          >
            {FUNNEL}
          </button>
        </>
      ),
    };
  });
  return (
    <div class="card flush dense trials">
      <Table
        label="Trials"
        columns={laidOut}
        rows={rows}
        keyOf={({ trial, stage, solver, instance }) => JSON.stringify([trial, stage, solver, instance])}
      />
    </div>
  );
}
