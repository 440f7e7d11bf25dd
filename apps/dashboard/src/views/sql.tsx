import { autocompletion } from "@codemirror/autocomplete";
import { SQLite, sql as sqlLanguage } from "@codemirror/lang-sql";
import { counted, duration } from "@sweeplab/reporter/progress";
import { searchOf, trialLink, type Views } from "@sweeplab/server/client";
import { useMutation } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useTitle } from "../address.ts";
import { ActionButton } from "../components/action-button.tsx";
import { Heading } from "../components/parts.tsx";
import { Empty, Failure, Loaded, Loading, type ViewProps } from "../components/states.tsx";
import { type Column, Table } from "../components/table.tsx";
import { useAnswer } from "../data.ts";
import { download } from "../download.ts";
import { CodeEditor } from "../editor/code-editor.tsx";
import { SAMPLE_QUERIES, sqlString } from "../editor/sample-queries.ts";
import { cellText } from "../format.ts";
import { api } from "../session.ts";

const SHOWN_ROWS = 500;

type Row = Record<string, unknown>;

interface Answer {
  rows: Row[];
  seconds: number;
}

export default function SqlView({ search }: ViewProps): JSX.Element {
  useTitle("SQL");
  const context = useAnswer("/views");
  const [newest] = useAnswer("/sweeps").data ?? [];
  return (
    <>
      <Heading title="SQL" note="Read-only SQLite over every sweep, also while they run." />
      <Loaded resource={context}>
        {(views) => <Console views={views} sweep={sqlString(newest?.name ?? "my-sweep")} linked={search.get("q")} />}
      </Loaded>
    </>
  );
}

/** A query from a link waits for the user to run it, since any site can link here. */
function Console({ views, sweep, linked }: { views: Views; sweep: string; linked: string | null }): JSX.Element {
  const [sql, setSql] = useState(linked ?? Object.values(SAMPLE_QUERIES)[0]!(sweep));
  useEffect(() => {
    if (linked !== null) setSql(linked);
  }, [linked]);
  const query = useMutation({
    async mutationFn(sql: string): Promise<Answer> {
      const startedAt = performance.now();
      const response = await api.send("post", "/query", { body: { sql, limit: SHOWN_ROWS + 1 } });
      return { rows: await response.json(), seconds: (performance.now() - startedAt) / 1000 };
    },
  });
  const run = (statement: string): void => {
    setSql(statement);
    location.hash = `#/sql${searchOf({ q: statement })}`;
    query.mutate(statement);
  };
  const save = (): Promise<void> => download(api.send("post", "/query", { body: { sql, format: "csv" } }), "query.csv");
  const language = [
    sqlLanguage({ dialect: SQLite, schema: views, defaultTable: "results", upperCaseKeywords: true }),
    autocompletion(),
  ];

  return (
    <div class="with-aside">
      <div class="stack">
        <CodeEditor label="Query" language={language} text={sql} onChange={setSql} onEnter={() => run(sql)} />
        <div class="row">
          <button type="button" class="primary" aria-busy={query.isPending} onClick={() => run(sql)}>
            Run
          </button>
          <ActionButton changesNothing run={save}>
            Download CSV
          </ActionButton>
          <span class="note">
            <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs it
          </span>
        </div>
        <Failure error={query.error} />
        {query.isPending && <Loading>Running</Loading>}
        {query.data && <Result {...query.data} />}
      </div>
      <aside class="stack">
        <section class="card stack">
          <h2>Samples</h2>
          <div class="menu">
            {Object.entries(SAMPLE_QUERIES).map(([title, sample]) => (
              <button key={title} type="button" class="quiet" onClick={() => run(sample(sweep))}>
                {title}
              </button>
            ))}
          </div>
        </section>
        <section class="card stack">
          <h2>Views</h2>
          {Object.entries(views).map(([view, columns], index) => (
            <details key={view} open={index === 0}>
              <summary>{view}</summary>
              <p class="column-names">{columns.join(", ")}</p>
            </details>
          ))}
          <p class="note">
            Read a parameter as <code>params-&gt;&gt;'name'</code>
          </p>
        </section>
      </aside>
    </div>
  );
}

function Result({ rows, seconds }: Answer): JSX.Element {
  if (rows.length === 0) return <Empty title="The query gave no rows" />;
  const columns = Object.keys(rows[0]!).map(
    (title): Column<Row> => ({
      title,
      look: rows.some((row) => typeof row[title] === "number") ? "number" : "clipped",
      cell({ [title]: value }) {
        const text = cellText(value);
        return title === "trial" && typeof value === "number" ? (
          <a href={trialLink(value)}>{text}</a>
        ) : (
          <span title={String(value)}>{text}</span>
        );
      },
    }),
  );
  return (
    <>
      <p class="note" role="status">
        {rows.length > SHOWN_ROWS
          ? `The first ${SHOWN_ROWS} rows; the CSV has them all`
          : `${counted(rows.length, "row")} in ${duration(seconds)}`}
      </p>
      <div class="card flush dense">
        <Table label="Result" columns={columns} rows={rows.slice(0, SHOWN_ROWS)} />
      </div>
    </>
  );
}
