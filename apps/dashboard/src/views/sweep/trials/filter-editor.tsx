import { type Condition, type ResultColumn, valueFromJson, valueToJson } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { address, changeSearch } from "../../../address.ts";
import { NumberField } from "../../../components/number-field.tsx";
import { choiceText, isPercent } from "../../trial/cells.ts";
import { shownEnd, storedEnd, tidied } from "./conditions.ts";
import { type View, viewIn, withCondition } from "./view.ts";

/** More numbers than these are easier to select by a range. */
const MAX_LISTED_NUMBERS = 12;

/** Sets one column's condition. Each change goes into the address at once. */
export function FilterEditor({ column, view }: { column: ResultColumn; view: View }): JSX.Element {
  const { key, values, hasNumbers, hasOthers, mayBeAbsent } = column;
  const condition = view.where[key] ?? {};
  // From the address itself, since a quick second change can come before the first is drawn.
  const change = (partsOf: (now: Condition) => Condition): void => {
    const latest = viewIn(address.value.search);
    const now = latest.where[key] ?? {};
    changeSearch(withCondition(latest, key, tidied({ ...now, ...partsOf(now) })), { replace: true });
  };
  const ticked = condition.in?.map(valueToJson) ?? [];
  const listed = values && (hasOthers || values.length <= MAX_LISTED_NUMBERS) ? values : [];
  const toggle = (json: string): void =>
    change(({ in: now = [] }) => {
      const others = now.filter((value) => valueToJson(value) !== json);
      return { in: others.length < now.length ? others : [...now, valueFromJson(json)] };
    });
  const end = (side: "min" | "max", label: string): JSX.Element => (
    <NumberField
      label={isPercent(key) ? `${label} (%)` : label}
      value={condition[side] === undefined ? undefined : shownEnd(key, condition[side])}
      onChange={(value) => change(() => ({ [side]: value === undefined ? undefined : storedEnd(key, value) }))}
    />
  );
  return (
    <>
      {hasNumbers && end("min", "from")}
      {hasNumbers && end("max", "to")}
      {hasOthers && (listed.length === 0 || listed.length > MAX_LISTED_NUMBERS || condition.contains !== undefined) && (
        <label>
          contains
          <input
            type="text"
            class="long"
            value={condition.contains ?? ""}
            onInput={({ currentTarget: { value } }) => change(() => ({ contains: value }))}
          />
        </label>
      )}
      {[...new Set([...listed, ...ticked])].map((json) => (
        <label key={json} class="tick">
          <input type="checkbox" checked={ticked.includes(json)} onChange={() => toggle(json)} />
          {choiceText(key, json)}
        </label>
      ))}
      {(mayBeAbsent || condition.absent) && (
        <label class="tick">
          <input
            type="checkbox"
            checked={condition.absent === true}
            onChange={() => change(({ absent }) => ({ absent: absent ? undefined : true }))}
          />
          <i>no value</i>
        </label>
      )}
    </>
  );
}
