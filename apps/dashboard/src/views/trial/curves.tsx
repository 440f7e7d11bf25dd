import type { Coloured } from "@sweeplab/reporter/charts";
import { metricsOfSteps, stepsFigure, tracesFigure } from "@sweeplab/reporter/trial-curves";
import { type TrialLog, type TrialRow, trialsSearch } from "@sweeplab/server/client";
import { useQuery } from "@tanstack/preact-query";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { changeSearch, useSearch } from "../../address.ts";
import { Failure, Loaded } from "../../components/states.tsx";
import { useText } from "../../data.ts";
import type { ChartProps } from "./chart.tsx";

interface CurvesProps {
  sweep: string | undefined;
  objective: string | undefined;
  /** One that is running has no `row`. */
  trials: { name: string; row: TrialRow | undefined; steps: TrialLog["steps"] }[];
}

/** The steps that trials reported, or else their best so far. Nothing if they have neither. */
export function Curves(props: CurvesProps): JSX.Element | null {
  if (props.trials.some(({ steps }) => steps.length > 0)) return <Steps {...props} />;
  const hasTraces = props.sweep !== undefined && props.trials.some(({ row }) => row?.status === "ok");
  return hasTraces ? <Traces {...props} /> : null;
}

const lineOf = ({ name, row }: CurvesProps["trials"][number], colour: number): Coloured => ({
  name,
  colour,
  behind: { trial: row?.trial },
});

function Steps({ sweep, objective = "value", trials }: CurvesProps): JSX.Element {
  const lines = trials.map((trial, colour) => ({ ...lineOf(trial, colour), steps: trial.steps }));
  const metrics = metricsOfSteps(lines).filter((name) => name !== objective);
  const asked = useSearch().get("metric");
  const metric = metrics.find((name) => name === asked);
  return (
    <Card sweep={sweep} title="Learning curve" figure={stepsFigure(lines, objective, metric)}>
      {metrics.length > 0 && (
        <select
          aria-label="Metric of the curve"
          value={metric ?? ""}
          onChange={({ currentTarget }) => changeSearch({ metric: currentTarget.value || null }, { replace: true })}
        >
          <option value="">{objective}</option>
          {metrics.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Card>
  );
}

type TraceRow = Parameters<typeof tracesFigure>[0][number]["trace"][number] & { trial: number };

function Traces({ sweep = "", objective = "value", trials }: CurvesProps): JSX.Element {
  const { where } = trialsSearch({ where: { trial: { in: trials.flatMap(({ row }) => row?.trial ?? []) } } });
  const text = useText("/sweeps/{sweep}/export", {
    path: { sweep },
    query: { format: "json", content: "traces", where },
  });
  const points = useMemo((): TraceRow[] => JSON.parse(text.data ?? "[]"), [text.data]);
  const lines = trials.map((trial, colour) => ({
    ...lineOf(trial, colour),
    trace: points.filter((point) => point.trial === trial.row?.trial),
    evaluations: Number(trial.row?.evaluations),
  }));
  const figure = tracesFigure(lines, objective);
  return figure ? <Card sweep={sweep} title="Best so far" figure={figure} /> : <Failure error={text.error} />;
}

function Card(props: Omit<ChartProps, "figure"> & Partial<ChartProps> & { children?: ComponentChildren }): JSX.Element {
  const { title, figure, sweep, children } = props;
  // The chart library is larger than the rest of the dashboard.
  const code = useQuery({ queryKey: ["view", "chart"], queryFn: () => import("./chart.tsx"), staleTime: "static" });
  return (
    <figure class="card stack trial-curve" aria-label={title}>
      <div class="heading">
        <h2>{title}</h2>
        {children}
      </div>
      {figure ? (
        <Loaded resource={code}>{({ Chart }) => <Chart title={title} figure={figure} sweep={sweep} />}</Loaded>
      ) : (
        <p class="note">No step has a value for this.</p>
      )}
      {figure && <figcaption class="note">{figure.caption}</figcaption>}
    </figure>
  );
}
