import { type Figure, svgOf } from "@sweeplab/reporter/charts";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Drawing } from "../../../components/parts.tsx";
import { useWidth } from "../../../components/use-width.ts";
import { Marks } from "./marks.tsx";
import { ParallelCoordinates } from "./parallel.tsx";
import { useAddressOf } from "./trials-address.ts";

/** These have several panels or axes, and take a whole row. */
const WIDE: Figure["kind"][] = ["parallel", "slices", "effects", "heat-maps"];

/** Drawn to the card's own width, so that its text has the same size on any screen. */
export function FigureCard({ figure }: { figure: Figure }): JSX.Element {
  const room = useRef<HTMLDivElement>(null);
  const width = useWidth(room);
  return (
    <figure
      class={`card stack ${figure.kind}${WIDE.includes(figure.kind) ? " whole-row" : ""}`}
      aria-label={figure.title}
    >
      <h2>{figure.title}</h2>
      <div ref={room} class="room">
        {width > 0 &&
          (figure.kind === "parallel" ? (
            <ParallelCoordinates figure={figure} width={width} />
          ) : (
            <Chart figure={figure} width={width} />
          ))}
      </div>
      <figcaption class="note">
        {figure.kind === "parallel" &&
          "Drag along an axis to select, or press its button. The best of the selected and an even sample are drawn. "}
        {figure.caption}
      </figcaption>
    </figure>
  );
}

function Chart({ figure, width }: { figure: Figure; width: number }): JSX.Element {
  const addressOf = useAddressOf();
  return useMemo(
    () => (
      <Marks>
        <Drawing svg={svgOf(figure, width, addressOf)} />
      </Marks>
    ),
    [figure, width, addressOf],
  );
}

export const figureCards = (figures: readonly Figure[]): JSX.Element[] =>
  figures.map((figure) => <FigureCard key={figure.id} figure={figure} />);

export const Figures = ({ figures }: { figures: readonly Figure[] }): JSX.Element => (
  <div class="figures">{figureCards(figures)}</div>
);
