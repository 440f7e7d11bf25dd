import type { Candidate } from "@sweeplab/reporter/search-summary";
import copy from "copy-to-clipboard";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAddressOf } from "./trials-address.ts";

const FORMATS = { yaml: "YAML", json: "JSON" } as const;
type Format = keyof typeof FORMATS;

/** The best configuration's exact values, or those of a chosen point of the front. */
export function BestParameters({ candidates, isFront }: { candidates: Candidate[]; isFront: boolean }): JSX.Element {
  const addressOf = useAddressOf();
  const [format, setFormat] = useState<Format>("yaml");
  const [picked, setPicked] = useState<Candidate>();
  const [outcome, setOutcome] = useState<{ text: string; isCopied: boolean }>();
  // A point that the reader has picked stays in view when a running search overtakes it.
  const isOvertaken = picked && !candidates.some(({ json }) => json === picked.json);
  const offered = isOvertaken
    ? [{ ...picked, label: `${picked.label} (no longer listed)` }, ...candidates]
    : candidates;
  const shown = offered.find(({ json }) => json === picked?.json) ?? offered[0]!;
  const text = shown[format];
  const copyText = async (): Promise<void> =>
    setOutcome({ text, isCopied: await copy(text, { format: "text/plain" }) });
  return (
    <section class="card stack best-parameters" aria-label="Best parameters">
      <h2>{isFront ? "Parameters on the front" : "Best parameters"}</h2>
      {isFront && (
        <select
          aria-label="Point of the front"
          value={shown.json}
          onChange={({ currentTarget: { value } }) => setPicked(candidates.find(({ json }) => json === value))}
        >
          {offered.map(({ json, label }) => (
            <option key={json} value={json}>
              {label}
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
