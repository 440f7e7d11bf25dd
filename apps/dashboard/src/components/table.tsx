import type { ComponentChildren, JSX } from "preact";

export interface Column<Row> {
  /** Keeps the focus in a column while others come and go. */
  id?: string;
  title: ComponentChildren;
  /** Classes of its cells, such as "number". */
  look?: string;
  sorted?: "ascending" | "descending";
  cell(row: Row): ComponentChildren;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  /** Keeps the focus on a row while rows move. */
  keyOf?(row: Row): unknown;
  isStrong?(row: Row): boolean;
}

export function Table<Row>({ label, columns, rows, keyOf, isStrong }: TableProps<Row>): JSX.Element {
  return (
    <div class="scroll">
      <div>
        <table aria-label={label}>
          <thead>
            <tr>
              {columns.map(({ id, title, look, sorted }, index) => (
                <th key={id ?? index} scope="col" class={look} aria-sort={sorted}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, position) => (
              <tr key={keyOf?.(row) ?? position} class={isStrong?.(row) ? "strong" : undefined}>
                {columns.map(({ id, cell, look }, index) => (
                  <td key={id ?? index} class={look}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
