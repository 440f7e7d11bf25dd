import type { Overview, OverviewPiece } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { Table } from "../../../components/table.tsx";
import { useAddressOf } from "./trials-address.ts";

export type Section = Overview["sections"][number];

export function SectionCard({ title, pieces }: Section): JSX.Element | null {
  if (pieces.length === 0) return null;
  return (
    <section class="card stack">
      <h2>{title}</h2>
      <Pieces pieces={pieces} />
    </section>
  );
}

/** A piece's key is its place among its own kind, so a table keeps the focus when a paragraph appears above it. */
export function Pieces({ pieces }: Pick<Section, "pieces">): JSX.Element {
  const keyOf = (piece: OverviewPiece): string =>
    `${piece.kind} ${pieces.filter(({ kind }) => kind === piece.kind).indexOf(piece)}`;
  return (
    <>
      {pieces.map((piece) => (
        <Piece key={keyOf(piece)} piece={piece} />
      ))}
    </>
  );
}

function Piece({ piece }: { piece: OverviewPiece }): JSX.Element {
  switch (piece.kind) {
    case "paragraph":
      return <p class={piece.role}>{piece.text}</p>;
    case "list":
      return (
        <ul class={piece.role}>
          {piece.items.map((item) => (
            <li key={item}>{item}</li>
          ))}
        </ul>
      );
    case "code":
      return <pre>{piece.text}</pre>;
    case "table":
      return <ReportTable table={piece} />;
  }
}

function ReportTable({ table }: { table: Extract<OverviewPiece, { kind: "table" }> }): JSX.Element {
  type Row = (typeof table.rows)[number];
  const addressOf = useAddressOf();
  const columns = table.columns.map(({ title, numeric }, index) => ({
    title,
    look: numeric ? "number" : undefined,
    cell({ cells, best, behind }: Row) {
      const [text, trials] = [cells[index]!, behind?.[index]];
      if (best.includes(index)) return <strong>{text}</strong>;
      return trials ? <a href={addressOf(trials, text)}>{text}</a> : text;
    },
  }));
  const keyOf = ({ behind = {} }: Row): string | undefined =>
    Object.keys(behind).length > 0 ? JSON.stringify(behind) : undefined;
  return (
    <div class="report-table">
      <p class="note">{table.caption}</p>
      <Table label={table.caption} columns={columns} rows={table.rows} keyOf={keyOf} isStrong={(row) => row.strong} />
    </div>
  );
}
