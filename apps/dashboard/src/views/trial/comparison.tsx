import { listed } from "@sweeplab/reporter/progress";
import { sweepLink, type TrialRow, trialLink, trialsLink, trialsSearch } from "@sweeplab/server/client";
import { useQueries } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { changeSearch, linkWith, useTitle } from "../../address.ts";
import { Badge, Heading } from "../../components/parts.tsx";
import { Empty, Failure, Loaded, Notice, type ViewProps } from "../../components/states.tsx";
import { useAnswer } from "../../data.ts";
import { api } from "../../session.ts";
import { DIGITS, namesOf, textIn } from "./cells.ts";
import { Curves } from "./curves.tsx";
import { groupsOf } from "./groups.ts";
import { Lost } from "./lost.tsx";
import { usePresentSweep } from "./use-present-sweep.ts";

/** As many as a figure's legend tells apart. */
export const MAX_COMPARED = 16;

/** A sweep has a row for each stage and entry that asks for a trial. */
const MAX_ROWS = 1000;

/** Trials of one sweep, side by side. */
export function ComparisonView({ search }: ViewProps): JSX.Element {
  useTitle("Compare trials");
  const sweep = search.get("sweep");
  const ids = [...new Set(search.get("trials")?.split(",").map(Number))];
  if (sweep !== null && ids.length > 0 && ids.length <= MAX_COMPARED && ids.every(Number.isSafeInteger))
    return <Comparison sweep={sweep} ids={ids} onlyDifferences={search.get("only") === "differences"} />;
  return (
    <Empty title={`Select up to ${MAX_COMPARED} trials to compare`}>
      <a href={sweep === null ? "#/" : trialsLink(sweep)}>{sweep === null ? "Sweeps" : `The trials of ${sweep}`}</a>
    </Empty>
  );
}

interface ComparisonProps {
  sweep: string;
  ids: number[];
  onlyDifferences: boolean;
}

function Comparison({ sweep, ids, onlyDifferences }: ComparisonProps): JSX.Element {
  const { where } = trialsSearch({ where: { trial: { in: ids } } });
  const page = useAnswer("/sweeps/{sweep}/results", { path: { sweep }, query: { where, limit: MAX_ROWS } });
  const lost = usePresentSweep(ids[0]!, sweep, page.error);
  if (lost) return <Lost trial={ids[0]!} state={lost} />;
  return (
    <>
      <Heading
        title="Compare trials"
        note={
          <>
            In <a href={sweepLink(sweep)}>{sweep}</a>. What differs from the first is marked.
          </>
        }
      >
        <label class="tick">
          <input
            type="checkbox"
            checked={onlyDifferences}
            onChange={() => changeSearch({ only: onlyDifferences ? null : "differences" }, { replace: true })}
          />
          Only differences
        </label>
        <a class="button" href={trialsLink(sweep)}>
          All trials
        </a>
      </Heading>
      <Loaded resource={page}>
        {({ rows }) => {
          const trials = ids.map((id) => rows.filter(({ trial }) => trial === id)).filter(({ length }) => length > 0);
          const missing = ids.filter((id) => !rows.some(({ trial }) => trial === id));
          return (
            <>
              {missing.length > 0 && (
                <Notice tone="caution">{`Not among the results of ${sweep}: trial ${listed(missing.map(String))}.`}</Notice>
              )}
              {trials.length > 0 && <Overlaid sweep={sweep} rows={trials.map(([first]) => first!)} />}
              {trials.length > 0 && <SideBySide sweep={sweep} trials={trials} onlyDifferences={onlyDifferences} />}
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function Overlaid({ sweep, rows }: { sweep: string; rows: TrialRow[] }): JSX.Element | null {
  const status = useAnswer("/sweeps/{sweep}", { path: { sweep } });
  const logs = useQueries({
    queries: rows.map(({ trial, steps }) => ({
      queryKey: ["steps", sweep, trial, steps],
      queryFn: async ({ signal }: { signal: AbortSignal }) =>
        (await api.get("/trials/{trial}/log", { path: { trial: String(trial) }, query: { sweep }, signal })).steps,
    })),
  });
  const failed = logs.find(({ error }) => error);
  if (failed) return <Failure error={failed.error} retry={() => failed.refetch()} />;
  if (logs.some(({ data }) => !data)) return null;
  const trials = rows.map((row, index) => ({ name: `Trial ${row.trial}`, row, steps: logs[index]!.data! }));
  return <Curves sweep={sweep} objective={status.data?.objective} trials={trials} />;
}

/** The digits that tell any two numbers apart. */
const ALL_DIGITS = 17;

/** One line of the table, with as many digits as it takes to show its differences. */
function cellsOf(trials: TrialRow[][], key: string): { text: string; differs: boolean }[] {
  const textsWith = (digits: number): string[] =>
    trials.map((rows) => [...new Set(rows.map((row) => textIn(row, key, digits) ?? "–"))].join(", "));
  const [short, exact] = [textsWith(DIGITS.table), textsWith(ALL_DIGITS)];
  const texts = new Set(short).size === new Set(exact).size ? short : exact;
  return texts.map((text) => ({ text, differs: text !== texts[0] }));
}

/** Each of `trials` is given by all of its rows. */
function SideBySide(props: Omit<ComparisonProps, "ids"> & { trials: TrialRow[][] }): JSX.Element {
  const { sweep, trials, onlyDifferences } = props;
  const ids = trials.map(([row]) => row!.trial);
  const { Result, Configuration, Setting, Effort } = groupsOf(trials.flat());
  const errors = trials.flat().some(({ error }) => error !== null) ? ["error"] : [];
  const groups = { Configuration, Result: ["status", ...Result, ...errors], Setting, Effort };
  return (
    <div class="card flush dense scroll comparison">
      <div>
        <table aria-label="Comparison">
          <thead>
            <tr>
              <td />
              {ids.map((id) => (
                <th key={id} scope="col">
                  <a href={trialLink(id, { sweep })}>Trial {id}</a>
                  {ids.length > 2 && (
                    <a
                      class="remove"
                      href={linkWith({ trials: ids.filter((other) => other !== id).join(",") })}
                      aria-label={`Leave out trial ${id}`}
                    >
                      ×
                    </a>
                  )}
                </th>
              ))}
            </tr>
          </thead>
          {Object.entries(groups).map(([title, keys]) => {
            const nameOf = namesOf(keys);
            const lines = keys
              .map((key) => ({ key, cells: cellsOf(trials, key) }))
              .filter(({ cells }) => !onlyDifferences || cells.some(({ differs }) => differs));
            return (
              <tbody key={title} hidden={lines.length === 0}>
                <tr>
                  <th scope="rowgroup">{title}</th>
                  <td colSpan={ids.length} />
                </tr>
                {lines.map(({ key, cells }) => (
                  <tr key={key} class={cells.some(({ differs }) => differs) ? undefined : "faint"}>
                    <th scope="row">{nameOf(key)}</th>
                    {cells.map(({ text, differs }, index) => {
                      const content = key === "status" ? <Badge state={text} /> : text;
                      return (
                        <td key={ids[index]}>
                          <div>{differs ? <mark>{content}</mark> : content}</div>
                        </td>
                      );
                    })}
                  </tr>
                ))}
              </tbody>
            );
          })}
        </table>
      </div>
    </div>
  );
}
