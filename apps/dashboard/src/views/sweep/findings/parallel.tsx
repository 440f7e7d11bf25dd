import {
  type Figure,
  linesToDraw,
  type Parallel,
  type ParallelAxis,
  ParallelLayout,
  svgOf,
} from "@sweeplab/reporter/charts";
import { counted, significant, whole } from "@sweeplab/reporter/numbers";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Drawing } from "../../../components/parts.tsx";
import { Table } from "../../../components/table.tsx";
import { AxisBrush } from "./axis-brush.tsx";
import { BrushEditor } from "./brush-editor.tsx";
import { type Brushed, describeBrush, filterOf, keyOf, linesIn, MAX_LISTED } from "./brushes.ts";
import { Marks } from "./marks.tsx";
import { useAddressOf } from "./trials-address.ts";
import { type Brushing, useBrushes } from "./use-brushes.ts";

const LISTED_LINES = 5;

type ParallelFigure = Figure & Parallel;

function valueText({ role, range, labels, values }: ParallelAxis, line: number): string {
  const value = values[line] ?? null;
  if (value === null || !range) return labels[value ?? 0]!;
  return role === "result" ? significant(value, 5) : String(value);
}

/** A line's values, for its tooltip. */
const lineText = ({ axes }: Parallel, line: number): string =>
  axes.map((axis) => `${axis.name}=${valueText(axis, line)}`).join(", ");

function useLineLink({ behind, configurations }: ParallelFigure): (line: number) => string {
  const addressOf = useAddressOf();
  return (line) =>
    addressOf({ ...behind, configurations: [configurations[line]!] }, `Rank ${whole(line + 1)} of the search`);
}

/** The report's parallel coordinates, with every line at hand and a brush on each axis. */
export function ParallelCoordinates({ figure, width }: { figure: ParallelFigure; width: number }): JSX.Element {
  const brushing = useBrushes(figure.behind!.solver!, figure.axes);
  const { brushed } = brushing;
  const lines = useMemo(() => linesIn(figure, brushed), [figure, brushed]);
  const linkOf = useLineLink(figure);
  const columns = [
    {
      title: "Best selected",
      look: "tight",
      cell: (line: number) => <a href={linkOf(line)}>Rank {whole(line + 1)}</a>,
    },
    ...[
      ...figure.axes.filter(({ role }) => role === "result"),
      ...figure.axes.filter(({ role }) => role !== "result"),
    ].map((axis) => ({
      title: axis.name,
      look: "number",
      cell: (line: number) => valueText(axis, line),
    })),
  ];
  return (
    <>
      <Selection figure={figure} lines={lines} {...brushing} />
      <Lines figure={figure} width={width} lines={lines} {...brushing} />
      <AxisControls figure={figure} {...brushing} />
      <div class="best-lines">
        <Table
          label="The best selected configurations"
          columns={columns}
          rows={lines.slice(0, LISTED_LINES)}
          keyOf={(line) => figure.configurations[line]}
        />
      </div>
    </>
  );
}

interface PartProps extends Brushing {
  figure: ParallelFigure;
  lines: number[];
}

const brushOn = (brushed: readonly Brushed[], axis: ParallelAxis): Brushed["brush"] | undefined =>
  brushed.find((one) => one.axis === axis)?.brush;

function Selection({ figure, lines, brushed, set }: PartProps): JSX.Element {
  const addressOf = useAddressOf();
  const { behind, configurations, axes } = figure;
  const filter = filterOf(brushed);
  const trials = filter ?? { configurations: lines.slice(0, MAX_LISTED).map((line) => configurations[line]!) };
  const label = brushed.map(({ axis, brush }) => `${axis.name} ${describeBrush(brush)}`).join("; ");
  const total = counted(configurations.length, "configuration");
  return (
    <div class="selected">
      <strong role="status">{brushed.length > 0 ? `${whole(lines.length)} of ${total}` : total}</strong>
      <span class="row">
        {lines.length > 0 && (
          <a href={addressOf({ ...behind, ...trials }, label)}>
            {filter || lines.length <= MAX_LISTED
              ? "Show their trials"
              : `Show the trials of the best ${whole(MAX_LISTED)}`}
          </a>
        )}
        <button type="button" aria-disabled={brushed.length === 0} onClick={() => set(axes, undefined)}>
          Clear
        </button>
      </span>
    </div>
  );
}

function Lines({ figure, width, lines, brushed, set }: PartProps & { width: number }): JSX.Element {
  const layout = useMemo(() => new ParallelLayout(figure, width), [figure, width]);
  const linkOf = useLineLink(figure);
  const size = { width, height: layout.height };
  const pointsOf = (line: number): string =>
    layout
      .pointsOf(line)
      .map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`)
      .join(" ");
  const axes = useMemo(() => svgOf({ ...figure, configurations: [] }, width), [figure, width]);
  const backdrop = useMemo(
    () =>
      linesToDraw(linesIn(figure, []))
        .map((line) => `M${pointsOf(line)}`)
        .join(""),
    [layout],
  );
  return (
    <div class="parallel-layers">
      <svg {...size} class="backdrop" aria-hidden="true" visibility={brushed.length > 0 ? undefined : "hidden"}>
        <path d={backdrop} />
      </svg>
      <Marks>
        <svg {...size} class="lines">
          <title>{figure.title}</title>
          {linesToDraw(lines)
            .reverse()
            .map((line) => {
              const { stroke, width, opacity, dashes } = layout.styleOf(line);
              return (
                <a key={figure.configurations[line]} href={linkOf(line)}>
                  <title>{lineText(figure, line)}</title>
                  <polyline
                    points={pointsOf(line)}
                    stroke={stroke}
                    stroke-width={width}
                    stroke-opacity={opacity}
                    stroke-dasharray={dashes}
                  />
                </a>
              );
            })}
        </svg>
      </Marks>
      <Drawing svg={axes} />
      <svg {...size} class="brushes" aria-hidden="true">
        {layout.axes.map((placed) => (
          <AxisBrush
            key={keyOf("", placed.axis)}
            layout={layout}
            placed={placed}
            brush={brushOn(brushed, placed.axis)}
            onChange={(brush, isFinal) => set([placed.axis], brush, isFinal)}
          />
        ))}
      </svg>
    </div>
  );
}

/** A button for each axis, which says what is selected there and opens its editor. */
function AxisControls({ figure: { axes }, brushed, set }: Omit<PartProps, "lines">): JSX.Element {
  const [openKey, setOpenKey] = useState<string>();
  return (
    <div class="axis-controls">
      {axes.map((axis) => {
        const [key, brush] = [keyOf("", axis), brushOn(brushed, axis)];
        const isOpen = key === openKey;
        return (
          <div key={key} class={isOpen ? "open" : undefined}>
            <button
              type="button"
              class={brush && "chosen"}
              aria-expanded={isOpen}
              onClick={() => setOpenKey(isOpen ? undefined : key)}
            >
              {axis.name}
              {brush && <small> {describeBrush(brush)}</small>}
            </button>
            {isOpen && <BrushEditor axis={axis} brush={brush} onChange={(next) => set([axis], next)} />}
          </div>
        );
      })}
    </div>
  );
}
