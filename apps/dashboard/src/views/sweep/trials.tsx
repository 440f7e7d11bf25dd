import { secondsText, whole } from "@sweeplab/reporter/progress";
import { type ResultPage, type Search, type Sweep, sweepLink, trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { Badge } from "../../components/parts.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { useAnswer } from "../../data.ts";
import { cellText, gapText, writtenParams } from "../../format.ts";

const PAGE_ROWS = 25;

type Row = ResultPage["rows"][number];

const COLUMNS: (Partial<Column<Row>> & { key: string })[] = [
  { key: "trial", cell: ({ trial }) => <a href={trialLink(Number(trial))}>{String(trial)}</a> },
  { key: "status", cell: ({ status }) => <Badge state={String(status)} /> },
  { key: "stage", look: "faint" },
  { key: "solver", look: "tight" },
  {
    key: "params",
    look: "faint clipped",
    cell: (row) => <span title={cellText(writtenParams(row))}>{cellText(writtenParams(row))}</span>,
  },
  { key: "budget", look: "faint tight" },
  { key: "instance", look: "tight" },
  { key: "seed", look: "number" },
  { key: "value", look: "number" },
  { key: "gap", look: "number", cell: ({ gap }) => gapText(gap) },
  { key: "evaluations", look: "number" },
  { key: "seconds", look: "number", cell: ({ seconds }) => secondsText(Number(seconds)) },
  { key: "error", look: "bad clipped" },
];

interface TrialsProps {
  reference: string;
  sweep: Sweep;
  search: URLSearchParams;
}

/** The address holds the filters, the order and the page. `label` says in words what the filters select. */
export function Trials({ reference, sweep, search }: TrialsProps): JSX.Element {
  const { label, ...selection } = Object.fromEntries(search);
  const linkWith = (changes: Search): string =>
    sweepLink(reference, "trials", { ...selection, label, offset: null, ...changes });
  const page = useAnswer(
    "/sweeps/{sweep}/results",
    { path: { sweep: reference }, query: { ...selection, limit: PAGE_ROWS } },
    { version: `${sweep.state} ${sweep.done > 0}`, keepsPrevious: true },
  );
  const offset = Number(selection.offset ?? 0);

  const columnsFor = (rows: Row[]): Column<Row>[] =>
    COLUMNS.filter(({ key }) => rows.some((row) => cellText(row[key]) !== cellText(null))).map(
      ({ key, look, cell }) => {
        const sorted = selection.sort === key ? (selection.order === "desc" ? "descending" : "ascending") : undefined;
        const title = <a href={linkWith({ sort: key, order: sorted === "ascending" ? "desc" : null })}>{key}</a>;
        return { title, look, sorted, cell: cell ?? ((row) => cellText(row[key])) };
      },
    );

  return (
    <>
      <div class="heading">
        <div class="row">
          <nav class="choices" aria-label="Status">
            {[undefined, "ok", "pruned", "failed", "timeout"].map((status) => (
              <a
                key={status}
                href={linkWith({ status })}
                aria-current={status === selection.status ? "true" : undefined}
              >
                {status ?? "all"}
              </a>
            ))}
          </nav>
          {label !== undefined && (
            <span class="chip">
              {label}
              <a
                href={linkWith({ label: null, stage: null, solver: null, params: null, configurations: null })}
                aria-label="Remove this filter"
              >
                ×
              </a>
            </span>
          )}
        </div>
        {sweep.state === "running" && (
          <button type="button" onClick={() => page.refetch()}>
            Refresh
          </button>
        )}
      </div>
      <Loaded resource={page}>
        {({ rows, hasMore }) =>
          rows.length === 0 ? (
            <Empty title={sweep.done === 0 ? "No trial has finished yet" : "No trial matches"} />
          ) : (
            <>
              <div class="card flush dense">
                <Table label="Trials" columns={columnsFor(rows)} rows={rows} />
              </div>
              <nav class="heading" aria-label="Pages">
                <p class="note">
                  Trials {whole(offset + 1)} to {whole(offset + rows.length)}
                </p>
                <div class="row">
                  {offset > 0 && (
                    <a class="button" href={linkWith({ offset: Math.max(0, offset - PAGE_ROWS) })}>
                      Previous
                    </a>
                  )}
                  {hasMore && (
                    <a class="button" href={linkWith({ offset: offset + PAGE_ROWS })}>
                      Next
                    </a>
                  )}
                </div>
              </nav>
            </>
          )
        }
      </Loaded>
    </>
  );
}
