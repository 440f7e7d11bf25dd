import { type AddressOf, type Bands, svgOf } from "@sweeplab/reporter/charts";
import { trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Drawing } from "../../components/parts.tsx";
import { useWidth } from "../../components/use-width.ts";
import { Marks } from "../sweep/findings/marks.tsx";

export interface ChartProps {
  title: string;
  figure: Bands & { caption: string };
  sweep: string | undefined;
}

/** Where there are several lines, each leads to its trial. */
export function Chart({ title, figure, sweep }: ChartProps): JSX.Element {
  const room = useRef<HTMLDivElement>(null);
  const width = useWidth(room);
  const drawing = useMemo(() => {
    if (width === 0) return null;
    if (figure.lines.length === 1) return <Drawing svg={svgOf({ ...figure, title }, width)} />;
    const addressOf: AddressOf = ({ trial }) => trialLink(trial!, { sweep });
    return (
      <Marks>
        <Drawing svg={svgOf({ ...figure, title }, width, addressOf)} />
      </Marks>
    );
  }, [JSON.stringify(figure), title, width, sweep]);
  return (
    <div ref={room} class="room">
      {drawing}
    </div>
  );
}
