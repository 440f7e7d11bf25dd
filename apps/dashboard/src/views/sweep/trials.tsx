import { counted, whole } from "@sweeplab/reporter/progress";
import type { SweepDetails } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { ActionButton } from "../../components/action-button.tsx";
import { Empty, Failure, Loaded } from "../../components/states.tsx";
import { download } from "../../download.ts";
import { api } from "../../session.ts";
import { namesOf } from "../trial/cells.ts";
import { useHeld } from "./findings/use-held.ts";
import { ColumnChoice, ColumnSelect } from "./trials/column-choice.tsx";
import { shownColumns } from "./trials/columns.ts";
import { FilterEditor } from "./trials/filter-editor.tsx";
import { Filters, StatusChoice } from "./trials/filters.tsx";
import { Pages } from "./trials/pages.tsx";
import { Panel } from "./trials/panel.tsx";
import { Running } from "./trials/running.tsx";
import { SelectionBar, useSelection } from "./trials/selection.tsx";
import { TrialsTable } from "./trials/table.tsx";
import { useColumns, usePage } from "./trials/use-results.ts";
import { isFiltered, selectionOf, viewIn, withoutIdleBudget } from "./trials/view.ts";

interface TrialsProps {
  reference: string;
  sweep: SweepDetails;
  search: URLSearchParams;
}

/** The panel that is open: the choice of columns, or a column's filter. `opening` changes when it takes the focus anew. */
type Open = "columns" | { key: string; opening: string };

export function Trials({ reference, sweep, search }: TrialsProps): JSX.Element {
  const view = useMemo(() => viewIn(search), [search]);
  const [open, setOpen] = useState<Open>();
  const filter = typeof open === "object" ? open : undefined;
  const columns = useColumns(reference, sweep);
  // The service's own order is the quickest, but it puts the confirmation before the search.
  const ordered = view.sort === undefined && sweep.confirming > 0 ? { ...view, sort: "trial" } : view;
  const { page, isBehind } = usePage(reference, sweep, ordered, filter !== undefined);
  const selection = useSelection(sweep.id);
  const { rows = [], total = 0 } = useHeld(page.data) ?? {};
  const all = columns.data ?? [];
  const nameOf = useMemo(() => namesOf(all.map(({ key }) => key)), [columns.data]);
  const shown = shownColumns(all, view, rows, sweep.objective);
  const edited = all.find(({ key }) => key === filter?.key);
  const edit = (key: string): void => setOpen({ key, opening: key });
  const close = (): void => setOpen(undefined);
  const saveRows = (): Promise<void> => {
    const query = { format: "csv", ...selectionOf(ordered) } as const;
    return download(
      api.send("get", "/sweeps/{sweep}/export", { path: { sweep: reference }, query }),
      `${sweep.name}-trials.csv`,
    );
  };
  const described = withoutIdleBudget(view, all);
  const count = isFiltered(described)
    ? `${whole(total)} of ${counted(Math.max(total, sweep.done), "trial")}`
    : counted(total, "trial");
  const absence =
    total > 0 ? "The trials end before this page" : sweep.done > 0 ? "No trial matches" : "No trial has finished yet";
  return (
    <>
      <div class="heading">
        <div class="row">
          <StatusChoice view={view} />
          <p class="note trial-count" aria-busy={isBehind} aria-live={sweep.state === "running" ? "off" : "polite"}>
            {page.data && !view.mistake && count}
          </p>
        </div>
        <div class="row">
          <button type="button" aria-expanded={!!filter} onClick={() => setOpen({ key: "value", opening: "" })}>
            Filter
          </button>
          <button type="button" aria-expanded={open === "columns"} onClick={() => setOpen("columns")}>
            Columns
            {shown.length < all.length && <span class="faint">{`${shown.length} of ${all.length}`}</span>}
          </button>
          <ActionButton changesNothing disabled={!!view.mistake} run={saveRows}>
            Download these trials
          </ActionButton>
        </div>
      </div>
      {open === "columns" && (
        <Panel title="Columns" onClose={close}>
          <ColumnChoice all={all} shown={shown} nameOf={nameOf} />
        </Panel>
      )}
      {filter && edited && (
        <Panel key={filter.opening} title="Filter" onClose={close}>
          {filter.opening === "" ? (
            <ColumnSelect
              all={all}
              nameOf={nameOf}
              value={edited.key}
              onChange={(key) => setOpen({ ...filter, key })}
            />
          ) : (
            <strong>{nameOf(edited.key)}</strong>
          )}
          <FilterEditor key={edited.key} column={edited} view={view} />
        </Panel>
      )}
      <Filters view={described} nameOf={nameOf} onEdit={edit} />
      {view.mistake ? (
        <Failure error={view.mistake} />
      ) : (
        <Loaded resource={columns}>
          {() => (
            <Loaded resource={page}>
              {() => (
                <>
                  <TrialsTable
                    {...{ reference, sweep, view, rows, selection, nameOf }}
                    columns={shown}
                    onFilter={edit}
                  />
                  {rows.length === 0 && <Empty title={absence} />}
                  <Pages view={view} total={total} />
                </>
              )}
            </Loaded>
          )}
        </Loaded>
      )}
      <SelectionBar sweep={reference} selection={selection} />
      <Running sweep={sweep} />
    </>
  );
}
