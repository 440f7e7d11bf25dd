import type { Bounds, ParallelAxis } from "@sweeplab/reporter/charts";
import { significant } from "@sweeplab/reporter/numbers";
import type { JSX } from "preact";
import { NumberField } from "../../../components/number-field.tsx";
import type { Brush } from "./brushes.ts";

interface EditorProps {
  axis: ParallelAxis;
  brush: Brush | undefined;
  onChange(brush: Brush | undefined): void;
}

/** Sets one axis's brush without dragging: exact ends, and any of its choices. */
export function BrushEditor({ axis, brush, onChange }: EditorProps): JSX.Element {
  const { range, labels = [] } = brush ?? {};
  const change = (next: Brush): void => onChange(next.range || next.labels.length > 0 ? next : undefined);
  const setEnd = (end: keyof Bounds) => (value: number | undefined) => {
    const next = { ...range, [end]: value };
    change({ range: (next.min ?? next.max) === undefined ? undefined : next, labels });
  };
  const toggle = (label: string): void =>
    change({ range, labels: labels.includes(label) ? labels.filter((other) => other !== label) : [...labels, label] });
  return (
    <fieldset class="row" aria-label={axis.name}>
      {axis.range && [
        <NumberField
          key="min"
          label="from"
          value={range?.min}
          placeholder={significant(axis.range.min)}
          onChange={setEnd("min")}
        />,
        <NumberField
          key="max"
          label="to"
          value={range?.max}
          placeholder={significant(axis.range.max)}
          onChange={setEnd("max")}
        />,
      ]}
      {axis.labels.map((label) => (
        <label key={label}>
          <input type="checkbox" checked={labels.includes(label)} onChange={() => toggle(label)} />
          {label}
        </label>
      ))}
    </fieldset>
  );
}
