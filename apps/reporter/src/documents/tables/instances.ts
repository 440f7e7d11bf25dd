import { areTied } from "@sweeplab/stats";
import type { Findings, Verdict } from "../../findings/findings.ts";
import type { InstanceMeans } from "../../findings/instance-means.ts";
import { counted, metricWord } from "../../wording/numbers.ts";
import { type Column, evenParts, type Table, tableOf } from "../pieces.ts";
import { alignedWriter, numeric, optional } from "./columns.ts";

type Row = InstanceMeans["rows"][number];

/** How many solvers fit across a page. */
const MAX_COLUMNS = { withSpread: 6, without: 10 };

const SOURCES = { all: "", shortlist: ", unconfirmed", "fresh-seeds": ", on fresh seeds", "held-out": ", held out" };

/** Instances against solvers, with the spread over seeds, the bound, and the best of each row marked. */
export function instancesTable({ metric }: Findings, { byInstance, basis }: Verdict): Table[] {
  if (!byInstance) return [];
  const { columns, rows, omitted } = byInstance;
  const isLone = columns.every(({ solver }) => solver === columns[0]!.solver);
  const titled = columns.map(({ solver, name }, at) => ({
    at,
    name,
    title: isLone ? `${solver} (${at + 1})` : solver,
  }));
  const hasSpread = rows.some(({ sds }) => sds.some((sd) => sd !== null));
  const writerOf = ({ means, bound }: Row): ((value: number) => string) => alignedWriter([...means, bound], 5);
  const bestOf = ({ means }: Row): number =>
    Math[metric.direction === "maximize" ? "max" : "min"](...means.filter((mean) => mean !== null));

  const solverColumn = ({ at, title }: (typeof titled)[number]): Column<Row> => ({
    ...numeric<Row>(title, (row) => {
      const numbers = [row.means[at]!, row.sds[at]!].filter((value) => value !== null);
      return numbers.length === 0 ? "failed" : numbers.map(writerOf(row)).join(" ± ");
    }),
    isBest: (row) => row.means[at] !== null && areTied(row.means[at]!, bestOf(row)),
  });

  const parts = evenParts(titled, MAX_COLUMNS[hasSpread ? "withSpread" : "without"]);
  return parts.flatMap((part, index) => {
    const picks = part.filter(({ title, name }) => name !== title);
    const key = isLone
      ? `${picks.map(({ title, name }) => `${title} is ${name}`).join("; ")}.`
      : `Each solver's best: ${picks.map(({ name }) => name).join("; ")}.`;
    const caption = [
      `Mean ${metricWord(metric)}${hasSpread ? " ± SD between seeds," : ""} by instance${SOURCES[basis]}.`,
      parts.length > 1 && `Part ${index + 1} of ${parts.length}; the best is that of all parts.`,
      omitted > 0 && `It leaves out the last ${counted(omitted, "solver")}.`,
      picks.length > 0 && key,
    ];
    return tableOf(caption.filter(Boolean).join(" "), rows, [
      { title: "Instance", cell: ({ instance }) => instance },
      numeric("Lower bound", (row) => optional(row.bound, writerOf(row))),
      ...part.map(solverColumn),
    ]);
  });
}
