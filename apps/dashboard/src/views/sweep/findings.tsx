import { counted } from "@sweeplab/reporter/progress";
import type { Overview, OverviewPiece, Sweep } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { Drawing } from "../../components/parts.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { Table } from "../../components/table.tsx";
import { useAnswer } from "../../data.ts";

const REFRESH_MS = 2000;
const FEATURED_HEAT_MAPS = 3;

type Section = Overview["sections"][number];
type Figure = Extract<OverviewPiece, { kind: "figure" }>;

const isHeatMap = ({ chart }: Figure): boolean => chart === "heat-map" || chart === "heat-maps";

const isMainTable = (title: string): boolean => title === "Ranking" || title === "Front";

interface FindingsProps {
  reference: string;
  sweep: Sweep;
  tab: string;
}

/** The tabs that show the sweep's report. */
export function Findings(props: FindingsProps): JSX.Element {
  if (props.sweep.done > 0) return <LiveFindings {...props} />;
  return (
    <Empty title="No trial has finished yet">
      <p>The ranking and figures appear with the first results.</p>
    </Empty>
  );
}

function LiveFindings({ reference, sweep, tab }: FindingsProps): JSX.Element {
  const resource = useAnswer(
    "/sweeps/{sweep}/overview",
    { path: { sweep: reference } },
    { everyMs: REFRESH_MS, version: `${sweep.revision} ${sweep.state}` },
  );
  return (
    <Loaded resource={resource} activity={`Analysing ${counted(sweep.done, "trial")}`}>
      {(overview) => (
        <>
          {overview.provisional && (
            <p class="note">
              <span class="badge provisional">provisional</span> From the first {counted(overview.trials, "trial")}
              {sweep.state === "running" ? "; this fills in as the sweep runs." : "; the rest are missing."}
            </p>
          )}
          <Tab overview={overview} tab={tab} />
        </>
      )}
    </Loaded>
  );
}

function Tab({ overview: { sections }, tab }: { overview: Overview; tab: string }): JSX.Element {
  const figures = sections.flatMap(({ pieces }) => pieces.filter((piece) => piece.kind === "figure"));
  const [answer, ...others] = sections as [Section, ...Section[]];
  if (tab === "figures")
    return figures.length > 0 ? <Figures figures={figures} /> : <Empty title="There is nothing to draw yet" />;
  if (tab === "statistics") {
    const rest = others.filter(({ title }) => !isMainTable(title) && title !== "Figures");
    return <Sections sections={[{ title: "Verdict", pieces: answer.pieces }, ...rest]} />;
  }
  const lead = answer.pieces.filter(({ kind }) => kind !== "list");
  const caveats = answer.pieces.filter((piece) => piece.kind === "list" && piece.role === "caveats");
  const ranking = others.find(({ title }) => isMainTable(title)) ?? { title: "Ranking", pieces: [] };
  const heatMaps = figures.filter(isHeatMap).slice(0, FEATURED_HEAT_MAPS);
  const featured = [
    ...heatMaps.slice(0, 1),
    ...figures.filter(({ id }) => id === "convergence-evaluations"),
    ...figures.filter(({ chart }) => chart === "front").slice(0, 1),
  ];
  return (
    <>
      {lead.map((piece, index) => (
        <Piece key={index} piece={piece} />
      ))}
      <Figures figures={featured} />
      <Sections sections={[{ ...ranking, pieces: [...ranking.pieces, ...caveats] }]} />
      <Figures figures={heatMaps.slice(1)} />
    </>
  );
}

function Sections({ sections }: { sections: Section[] }): JSX.Element {
  return (
    <>
      {sections.map(({ title, pieces }) => (
        <section key={title} class="card stack">
          <h2>{title}</h2>
          {pieces.map((piece, index) => (
            <Piece key={index} piece={piece} />
          ))}
        </section>
      ))}
    </>
  );
}

function Figures({ figures }: { figures: Figure[] }): JSX.Element {
  return (
    <div class="figures">
      {figures.map((figure) => (
        <Piece key={figure.id} piece={figure} />
      ))}
    </div>
  );
}

function Piece({ piece }: { piece: OverviewPiece }): JSX.Element {
  switch (piece.kind) {
    case "paragraph":
      return <p class={piece.role}>{piece.text}</p>;
    case "list":
      return (
        <ul class={piece.role}>
          {piece.items.map((item) => (
            <li key={item}>{item}</li>
          ))}
        </ul>
      );
    case "code":
      return <pre>{piece.text}</pre>;
    case "figure":
      return (
        <figure class={`card stack ${piece.chart}`}>
          <h2>{piece.title}</h2>
          <Drawing svg={piece.svg} />
          <figcaption class="note">
            {piece.caption}
            {isHeatMap(piece) && " Each cell leads to its trials."}
          </figcaption>
        </figure>
      );
    case "table":
      return <ReportTable table={piece} />;
  }
}

function ReportTable({ table }: { table: Extract<OverviewPiece, { kind: "table" }> }): JSX.Element {
  const links = new Map(table.links);
  const columns = table.columns.map(({ title, numeric }, index) => ({
    title,
    look: numeric ? "number" : undefined,
    cell({ cells, best }: (typeof table.rows)[number]) {
      const text = cells[index]!;
      if (best.includes(index)) return <strong>{text}</strong>;
      return links.has(text) && !numeric ? <a href={links.get(text)}>{text}</a> : text;
    },
  }));
  return (
    <div>
      <p class="note">{table.caption}</p>
      <Table label={table.caption} columns={columns} rows={table.rows} isStrong={(row) => row.strong} />
    </div>
  );
}
