import type { ResultColumn } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { changeSearch } from "../../../address.ts";
import { KIND_TITLES } from "./columns.ts";

interface ChoiceProps {
  all: ResultColumn[];
  shown: ResultColumn[];
  nameOf(key: string): string;
}

const choose = (keys: string[] | null): void =>
  changeSearch({ columns: keys && JSON.stringify([...new Set(keys)]) }, { replace: true });

export function ColumnChoice({ all, shown, nameOf }: ChoiceProps): JSX.Element {
  const [typed, setTyped] = useState("");
  const keys = shown.map(({ key }) => key);
  const found = all.filter(({ key, name }) => key !== "trial" && name.toLowerCase().includes(typed.toLowerCase()));
  const foundKeys = found.map(({ key }) => key);
  const without = (unwanted: string[]): string[] => keys.filter((key) => !unwanted.includes(key));
  return (
    <>
      <input
        type="search"
        aria-label="Find a column"
        placeholder="Find a column"
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <button type="button" onClick={() => choose([...keys, ...foundKeys])}>
        Show these
      </button>
      <button type="button" onClick={() => choose(without(foundKeys))}>
        Hide these
      </button>
      <button type="button" onClick={() => choose(null)}>
        Reset
      </button>
      {Object.entries(KIND_TITLES).map(([kind, title]) => {
        const own = found.filter((column) => column.kind === kind);
        return (
          own.length > 0 && (
            <fieldset key={kind} class="row">
              <legend class="note">{title}</legend>
              {own.map(({ key }) => (
                <label key={key} class="tick">
                  <input
                    type="checkbox"
                    checked={keys.includes(key)}
                    onChange={() => choose(keys.includes(key) ? without([key]) : [...keys, key])}
                  />
                  {nameOf(key)}
                </label>
              ))}
            </fieldset>
          )
        );
      })}
    </>
  );
}

/** Picks one of the columns, also one that is not shown. */
export function ColumnSelect(
  props: Omit<ChoiceProps, "shown"> & { value: string; onChange(key: string): void },
): JSX.Element {
  const { all, nameOf, value, onChange } = props;
  return (
    <select aria-label="Column" value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {Object.entries(KIND_TITLES).map(([kind, title]) => (
        <optgroup key={kind} label={title}>
          {all
            .filter((column) => column.kind === kind)
            .map(({ key }) => (
              <option key={key} value={key}>
                {nameOf(key)}
              </option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}
