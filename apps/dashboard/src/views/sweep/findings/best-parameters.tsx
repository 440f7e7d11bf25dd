import type { Candidate } from "@sweeplab/reporter/search-summary";
import copy from "copy-to-clipboard";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAddressOf } from "./trials-address.ts";

const FORMATS = { yaml: "YAML", json: "JSON" } as const;
type Format = keyof typeof FORMATS;

const TITLES = {
  search: { heading: "Best parameters", choice: undefined },
  front: { heading: "Parameters on the front", choice: "Point of the front" },
  winners: { heading: "Best parameters", choice: "Best on" },
};

/** The same parameters can be best in several groups. */
const keyOf = ({ behind }: Candidate): string => JSON.stringify(behind);

/** The best configuration's exact values, or those of a chosen group or point of the front. */
export function BestParameters({ candidates, of }: { candidates: Candidate[]; of: keyof typeof TITLES }): JSX.Element {
  const { heading, choice } = TITLES[of];
  const addressOf = useAddressOf();
  const [format, setFormat] = useState<Format>("yaml");
  const [picked, setPicked] = useState<Candidate>();
  const [outcome, setOutcome] = useState<{ text: string; isCopied: boolean }>();
  // A point that the reader has picked stays in view when a running search overtakes it.
  const isOvertaken = picked && !candidates.some((one) => keyOf(one) === keyOf(picked));
  const offered = isOvertaken
    ? [{ ...picked, label: `${picked.label} (no longer listed)` }, ...candidates]
    : candidates;
  const shown = offered.find((one) => picked && keyOf(one) === keyOf(picked)) ?? offered[0]!;
  const text = shown[format];
  const copyText = async (): Promise<void> =>
    setOutcome({ text, isCopied: await copy(text, { format: "text/plain" }) });
  return (
    <section class="card stack best-parameters" aria-label="Best parameters">
      <h2>{heading}</h2>
      {choice && (
        <select
          aria-label={choice}
          value={keyOf(shown)}
          onChange={({ currentTarget: { value } }) => setPicked(candidates.find((one) => keyOf(one) === value))}
        >
          {offered.map((one) => (
            <option key={keyOf(one)} value={keyOf(one)}>
              {one.label}
            </option>
          ))}
        </select>
      )}
      <div class="heading">
        <div class="row">
          {(Object.keys(FORMATS) as Format[]).map((one) => (
            <button
              key={one}
              type="button"
              class={one === format ? "chosen" : undefined}
              aria-pressed={one === format}
              onClick={() => setFormat(one)}
            >
              {FORMATS[one]}
            </button>
          ))}
        </div>
        <div class="row">
          <span class="note" role="status">
            {outcome?.text === text && (outcome.isCopied ? "Copied" : "The browser refused; select the text")}
          </span>
          <button type="button" class="primary" onClick={copyText}>
            Copy
          </button>
        </div>
      </div>
      <pre>{text}</pre>
      <p class="note">
        These are the exact values that ran. <a href={addressOf(shown.behind, shown.label)}>Show its trials</a>
      </p>
    </section>
  );
}
