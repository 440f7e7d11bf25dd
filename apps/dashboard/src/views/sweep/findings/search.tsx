import type { Figure } from "@sweeplab/reporter/charts";
import type { Headline, SearchSummary } from "@sweeplab/reporter/search-summary";
import type { JSX } from "preact";
import { BestParameters } from "./best-parameters.tsx";
import { FigureCard, figureCards } from "./figure-card.tsx";
import { useAddressOf } from "./trials-address.ts";

interface SearchProps {
  search: SearchSummary;
  /** All of the sweep's. */
  figures: Figure[];
  /** Whether it is the sweep's only search. Others get a heading each. */
  isOnly: boolean;
}

/** One solver's search: where it stands, its best parameters, and the figures that explain it. */
export function Search({
  search: { solver, headlines, candidates, importance },
  figures,
  isOnly,
}: SearchProps): JSX.Element {
  const own = (kind: Figure["kind"]): Figure[] =>
    figures.filter((one) => one.kind === kind && one.behind?.solver === solver);
  const front = figures.find(({ kind }) => kind === "front");
  // The front is of all solvers, so with several it stands above them.
  const [first, ...second] = [...(front && isOnly ? [front] : []), ...own("bands")];
  return (
    <section class="stack search" aria-label={`The search for ${solver}`}>
      {!isOnly && <h2>{solver}</h2>}
      <dl class="headlines">
        {headlines.map((headline) => (
          <HeadlineCard key={headline.label.replace(" so far", "")} {...headline} />
        ))}
      </dl>
      <div class={first ? "with-aside" : undefined}>
        {first && <FigureCard key="first" figure={first} />}
        {candidates.length > 0 && <BestParameters key="best" candidates={candidates} of={front ? "front" : "search"} />}
      </div>
      <div class="figures">
        {figureCards([...own("parallel"), ...own("shares")])}
        {importance && own("shares").length === 0 && (
          <section key="importance" class="card stack whole-row">
            <h2>{solver}: parameter importance</h2>
            <p class="note">{importance}</p>
          </section>
        )}
        {figureCards([
          ...own("curves"),
          ...second,
          ...(front ? [] : own("heat-map").slice(0, 1 - own("curves").length)),
          ...own("slices"),
        ])}
      </div>
    </section>
  );
}

function HeadlineCard({ label, value, note, behind, share }: Headline): JSX.Element {
  const addressOf = useAddressOf();
  return (
    <div class="card">
      <dt>{label}</dt>
      <dd class="value">{behind ? <a href={addressOf(behind, label)}>{value}</a> : value}</dd>
      <dd class="note">
        {share !== undefined && <progress class="running" value={share} aria-label={label} />}
        {note}
      </dd>
    </div>
  );
}
