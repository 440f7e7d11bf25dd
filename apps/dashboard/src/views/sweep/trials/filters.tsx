import { counted } from "@sweeplab/reporter/progress";
import type { Search } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { linkWith } from "../../../address.ts";
import { describeCondition } from "./conditions.ts";
import { isFiltered, type View, WITHOUT_CONFIGURATIONS, WITHOUT_FILTERS, withCondition } from "./view.ts";

const STATUSES = ["ok", "pruned", "failed", "timeout"];

export function StatusChoice({ view }: { view: View }): JSX.Element {
  const current = JSON.stringify(view.where.status);
  return (
    <nav class="choices" aria-label="Status">
      {[undefined, ...STATUSES].map((status) => {
        const condition = status === undefined ? undefined : { in: [status] };
        return (
          <a
            key={status}
            href={linkWith(withCondition(view, "status", condition))}
            aria-current={JSON.stringify(condition) === current ? "true" : undefined}
          >
            {status ?? "all"}
          </a>
        );
      })}
    </nav>
  );
}

interface FiltersProps {
  view: View;
  nameOf(key: string): string;
  onEdit(key: string): void;
}

/** Every filter that holds, each of which can be removed. */
export function Filters({ view, nameOf, onEdit }: FiltersProps): JSX.Element | null {
  if (!isFiltered(view)) return null;
  const { where, params, configurations, label } = view;
  const remove = (name: string, changes: Search): JSX.Element => (
    <a href={linkWith(changes)} aria-label={`Remove the filter on ${name}`}>
      ×
    </a>
  );
  return (
    <ul class="row trial-filters" aria-label="Filters">
      {(params ?? configurations) !== undefined && (
        <li class="chip">
          <span>
            {counted(configurations?.length ?? 1, "configuration")}
            {(label ?? params) && `: ${label ?? params}`}
          </span>
          {remove("configurations", WITHOUT_CONFIGURATIONS)}
        </li>
      )}
      {Object.entries(where).map(([key, condition]) => (
        <li key={key} class="chip">
          <button type="button" onClick={() => onEdit(key)}>
            {nameOf(key)}: {describeCondition(key, condition)}
          </button>
          {remove(nameOf(key), withCondition(view, key, undefined))}
        </li>
      ))}
      <li>
        <a href={linkWith(WITHOUT_FILTERS)}>Remove all filters</a>
      </li>
    </ul>
  );
}
