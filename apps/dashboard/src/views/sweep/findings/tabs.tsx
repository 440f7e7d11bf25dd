import type { Figure } from "@sweeplab/reporter/charts";
import type { Overview, OverviewPiece } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Empty } from "../../../components/states.tsx";
import { BestParameters } from "./best-parameters.tsx";
import { Figures } from "./figure-card.tsx";
import { Pieces, SectionCard } from "./pieces.tsx";
import { Search } from "./search.tsx";
import { SweepReference } from "./trials-address.ts";
import { useScrollAnchor } from "./use-scroll-anchor.ts";

const FEATURED_HEAT_MAPS = 3;

const OVERALL = "Over all instances";

const isMainTable = (title: string): boolean => title === "Ranking" || title === "Front";

const isCaveats = (piece: OverviewPiece): boolean => piece.kind === "list" && piece.role === "caveats";

/** A verdict's details are on the Statistics tab, and a search shows its own parameters. */
const leadOf = (pieces: OverviewPiece[]): OverviewPiece[] =>
  pieces.filter((piece) => piece.kind === "paragraph" && piece.role);

export interface TabProps {
  reference: string;
  overview: Overview;
  tab: string;
}

/** The tabs that show a sweep's report. */
export default function Tabs({ reference, overview, tab }: TabProps): JSX.Element {
  const Tab = tab === "figures" ? AllFigures : tab === "statistics" ? Statistics : Summary;
  useScrollAnchor(overview);
  // The page around them is drawn again each second, with the sweep's progress.
  return useMemo(
    () => (
      <SweepReference.Provider value={reference}>
        <Tab {...overview} />
      </SweepReference.Provider>
    ),
    [reference, overview, Tab],
  );
}

function AllFigures({ figures }: Overview): JSX.Element {
  return figures.length > 0 ? <Figures figures={figures} /> : <Empty title="There is nothing to draw yet" />;
}

function Statistics({ sections }: Overview): JSX.Element {
  return (
    <>
      {sections
        .filter(({ title }) => !isMainTable(title))
        .map(({ title, pieces }) => (
          <SectionCard key={title} title={title || "Verdict"} pieces={pieces} />
        ))}
    </>
  );
}

function Summary({ sections, figures, searches, winners, isByGroup }: Overview): JSX.Element {
  const answer = sections[0]?.pieces ?? [];
  const overall = isByGroup ? sections.find(({ title }) => title === OVERALL)!.pieces : answer;
  const ranking = sections.find(({ title }) => isMainTable(title)) ?? { title: "Ranking", pieces: [] };
  const ofKind = (wanted: Figure["kind"]): Figure[] => figures.filter(({ kind }) => kind === wanted);
  const isOfGrid = ({ behind }: Figure): boolean => !searches.some(({ solver }) => solver === behind?.solver);
  const heatMaps = [...(isByGroup ? [] : ofKind("heat-maps")), ...ofKind("heat-map")]
    .filter(isOfGrid)
    .slice(0, FEATURED_HEAT_MAPS);
  const featured = [
    ...heatMaps.slice(0, 1),
    ...figures.filter(({ id }) => id === "convergence-evaluations"),
    ...ofKind("curves").filter(isOfGrid),
    ...ofKind("parallel").filter(isOfGrid),
  ];
  const toCopy = winners.length > 0 && <BestParameters candidates={winners} of="winners" />;
  return (
    <>
      {isByGroup && (
        <>
          <Pieces pieces={leadOf(answer)} />
          <SectionCard
            title="The best of each group"
            pieces={answer.filter((piece) => piece.kind !== "paragraph" && !isCaveats(piece))}
          />
          <Figures figures={ofKind("heat-maps")} />
          {toCopy}
          <h2>{OVERALL}</h2>
        </>
      )}
      <Pieces pieces={leadOf(overall)} />
      {searches.length !== 1 && <Figures figures={ofKind("front").slice(0, 1)} />}
      {searches.map((search) => (
        <Search key={search.solver} search={search} figures={figures} isOnly={searches.length === 1} />
      ))}
      <Figures figures={featured} />
      {!isByGroup && toCopy}
      <SectionCard title={ranking.title} pieces={[...ranking.pieces, ...answer.filter(isCaveats)]} />
      <Figures figures={heatMaps.slice(1)} />
    </>
  );
}
