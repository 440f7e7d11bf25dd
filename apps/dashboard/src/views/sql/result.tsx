import { counted, duration } from "@sweeplab/reporter/progress";
import { trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { ActionButton } from "../../components/action-button.tsx";
import { Empty } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { download, save } from "../../download.ts";
import { api } from "../../session.ts";
import type { Result } from "./work.ts";

const FILE_NAME = "query.csv";

/** The very rows that are shown. Only a result that is too long to show has its query run again. */
const saveRows = async ({ sql, csv }: Result): Promise<void> =>
  csv === null
    ? download(api.send("post", "/query", { body: { sql, format: "csv" } }), FILE_NAME)
    : save(csv, FILE_NAME);

export function ResultRows({ result, isEdited }: { result: Result; isEdited: boolean }): JSX.Element {
  const { rows, csv, seconds, startedAt } = result;
  // Typing in the editor would otherwise draw thousands of cells again.
  const table = useMemo(() => <Table label="Result" columns={columnsOf(result)} rows={rows} />, [result]);
  if (rows.length === 0) return <Empty title="The query gave no rows" />;
  const count = counted(rows.length, "row");
  return (
    <>
      <div class="heading">
        <p class="note" role="status">
          {csv === null ? `The first ${count}; the CSV has them all` : `${count} in ${duration(seconds)}`}
          {isEdited && " · from the query as it was before your edit"}
        </p>
        <ActionButton key={startedAt} changesNothing run={() => saveRows(result)}>
          Download CSV
        </ActionButton>
      </div>
      <div class="card flush dense">{table}</div>
    </>
  );
}

function columnsOf({ columns }: Result): Column<Result["rows"][number]>[] {
  const sweepAt = columns.findIndex(({ title }) => title === "sweep");
  return columns.map(({ title, numeric }, index) => ({
    title,
    look: numeric ? "number" : "verbatim",
    cell(row) {
      const text = row[index] ?? null;
      if (text === null) return <i class="faint">NULL</i>;
      const isTrial = title === "trial" && /^\d+$/.test(text);
      return isTrial ? <a href={trialLink(text, { sweep: row[sweepAt] ?? undefined })}>{text}</a> : <div>{text}</div>;
    },
  }));
}
