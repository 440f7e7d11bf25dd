import { whole } from "@sweeplab/reporter/progress";
import type { JSX } from "preact";
import { changeSearch, linkWith } from "../../../address.ts";
import { PAGE_SIZES, type View } from "./view.ts";

export function Pages({ view: { offset, limit }, total }: { view: View; total: number }): JSX.Element | null {
  if (total <= PAGE_SIZES[0] && offset === 0) return null;
  const last = limit * Math.max(0, Math.ceil(total / limit) - 1);
  // A link that leads nowhere stays, so that the keyboard keeps its place.
  const link = (label: string, wanted: number): JSX.Element => {
    const to = Math.max(0, Math.min(last, wanted));
    return (
      <a class="button" href={linkWith({ offset: to || null })} aria-disabled={to === offset}>
        {label}
      </a>
    );
  };
  return (
    <nav class="heading" aria-label="Pages">
      <div class="row">
        <select
          aria-label="Trials on a page"
          value={limit}
          onChange={({ currentTarget }) => changeSearch({ limit: currentTarget.value, offset: null })}
        >
          {PAGE_SIZES.map((size) => (
            <option key={size} value={size}>
              {size} a page
            </option>
          ))}
        </select>
        <p class="note">
          {offset < total && `${whole(offset + 1)} to ${whole(Math.min(total, offset + limit))} of ${whole(total)}`}
        </p>
      </div>
      <div class="row">
        {link("First", 0)}
        {link("Previous", offset - limit)}
        {link("Next", offset + limit)}
        {link("Last", last)}
      </div>
    </nav>
  );
}
