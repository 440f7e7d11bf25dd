import { autocompletion } from "@codemirror/autocomplete";
import { SQLite, sql as sqlLanguage } from "@codemirror/lang-sql";
import type { Views } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useTitle } from "../../address.ts";
import { Heading } from "../../components/parts.tsx";
import { Loaded } from "../../components/states.tsx";
import { useAnswer } from "../../data.ts";
import { CodeEditor } from "../../editor/code-editor.tsx";
import { SAMPLE_QUERIES, sqlString } from "../../editor/sample-queries.ts";
import { ResultRows } from "./result.tsx";
import { useResult, useWork } from "./work.ts";

export default function SqlView(): JSX.Element {
  useTitle("SQL");
  const views = useAnswer("/views");
  const firstSweep = useAnswer("/sweep-page", { query: { limit: 1 } });
  return (
    <>
      <Heading title="SQL" note="Read-only SQLite over every sweep, also while they run." />
      <Loaded resource={views}>
        {(columns) => (
          <Loaded resource={firstSweep}>
            {({ sweeps }) => <Console views={columns} sweep={sqlString(sweeps[0]?.name ?? "my-sweep")} />}
          </Loaded>
        )}
      </Loaded>
    </>
  );
}

/** `sweep` is the one that the samples ask about, as an SQL string. */
function Console({ views, sweep }: { views: Views; sweep: string }): JSX.Element {
  const { text, run: latest, edit, start } = useWork(Object.values(SAMPLE_QUERIES)[0]!(sweep));
  const result = useResult(latest);
  const { isFetching } = result;
  const run = (sql: string): void => {
    if (!isFetching || sql !== latest?.sql) start(sql);
  };
  const language = [
    sqlLanguage({ dialect: SQLite, schema: views, defaultTable: "results", upperCaseKeywords: true }),
    autocompletion(),
  ];

  return (
    <div class="with-aside">
      <div class="stack">
        <CodeEditor label="Query" language={language} text={text} onChange={edit} onEnter={run} />
        <div class="row">
          <button type="button" class="primary" aria-busy={isFetching} onClick={() => run(text)}>
            Run
          </button>
          <span class="note">
            <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs it
          </span>
        </div>
        {latest && (
          <Loaded resource={result} activity="Running">
            {(data) => <ResultRows result={data} isEdited={data.sql !== text} />}
          </Loaded>
        )}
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
