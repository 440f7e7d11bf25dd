import type { Bounds, ParallelAxis } from "@sweeplab/reporter/charts";
import { significant } from "@sweeplab/reporter/numbers";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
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
        <End key="min" label="from" value={range?.min} hint={axis.range.min} onChange={setEnd("min")} />,
        <End key="max" label="to" value={range?.max} hint={axis.range.max} onChange={setEnd("max")} />,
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

interface EndProps {
  label: string;
  value: number | undefined;
  /** The axis's own end. */
  hint: number;
  onChange(value: number | undefined): void;
}

function End({ label, value, hint, onChange }: EndProps): JSX.Element {
  // What is being typed, such as "1e-" or "0.", stays as it is until the field is left.
  const [typed, setTyped] = useState<string>();
  const read = (text: string): number | undefined => (text.trim() === "" ? undefined : Number(text));
  const isValid = (text: string): boolean => Number.isFinite(read(text) ?? 0);
  return (
    <label>
      {label}
      <input
        type="text"
        value={typed ?? value ?? ""}
        placeholder={significant(hint)}
        aria-invalid={!isValid(typed ?? "")}
        onBlur={() => setTyped(undefined)}
        onInput={({ currentTarget: { value: text } }) => {
          setTyped(text);
          if (isValid(text)) onChange(read(text));
        }}
      />
    </label>
  );
}
