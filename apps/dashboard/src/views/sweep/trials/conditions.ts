import { listed } from "@sweeplab/reporter/progress";
import { asksForValue, type Condition, valueToJson } from "@sweeplab/server/client";
import { choiceText, isPercent } from "../../trial/cells.ts";

/** Multiplying by 100 leaves noise in the last digits. */
const scaled = (value: number, factor: number): number => Number((value * factor).toPrecision(15));

/** An end of a range in the unit that the table shows, and back. */
export const shownEnd = (key: string, end: number): number => (isPercent(key) ? scaled(end, 100) : end);
export const storedEnd = (key: string, end: number): number => (isPercent(key) ? scaled(end, 0.01) : end);

/** "0.1 to 0.3", "adam, sgd or no value" */
export function describeCondition(key: string, condition: Condition): string {
  const { in: values, min, max, contains, absent } = condition;
  if (!asksForValue(condition)) return absent ? "no value" : "any value";
  const [from, to] = [min, max].map((end) => end !== undefined && `${shownEnd(key, end)}${isPercent(key) ? "%" : ""}`);
  const choices = values?.map((value) => choiceText(key, valueToJson(value)));
  const parts = [
    choices && (choices.length > 5 ? `one of ${listed(choices)}` : choices.join(", ") || "nothing"),
    from && to ? `${from} to ${to}` : from ? `at least ${from}` : to && `at most ${to}`,
    contains !== undefined && `contains "${contains}"`,
  ];
  return parts.filter(Boolean).join(" and ") + (absent ? " or no value" : "");
}

/** Without the parts that ask for nothing, and undefined if none is left. */
export function tidied({ in: values, min, max, contains, absent }: Condition): Condition | undefined {
  const parts = { in: values?.length ? values : undefined, min, max, contains: contains || undefined, absent };
  const given = Object.entries(parts).filter(([, part]) => part !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
