import { InputError, quote } from "@sweeplab/core";

type DecimalMark = "." | ",";

/** Digits may be grouped in threes by the other mark, a space or an apostrophe. */
const WRITTEN_WITH: Record<DecimalMark, RegExp> = {
  ".": /^[-+−]?(?:(?:[1-9]\d{0,2}(?:[,\s'’]\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+|\s?%)?$/i,
  ",": /^[-+−]?(?:(?:[1-9]\d{0,2}(?:[.\s'’]\d{3})+|\d+)(?:,\d+)?|,\d+)(?:e[-+]?\d+|\s?%)?$/i,
};

const PLUS_MINUS = String.raw`(?:±|\+/?-|\$?\\pm\$?)`;
const SIZE = String.raw`[\d.,]+(?:e[-+]?\d+)?\s?%?`;
/** As in 91.2 ± 0.4 or 91.2(0.4), perhaps followed by a paper's mark of significance. */
const SPREAD = new RegExp(
  String.raw`(?<=[\d%])\s*(?:${PLUS_MINUS}\s*${SIZE}|\(\s*(?:${PLUS_MINUS}\s*)?${SIZE}\))(?:\s*[-+=≈*†•◦]+)?$`,
  "i",
);

export const withoutSpread = (cell: string): string => cell.replace(SPREAD, "");

const isWrittenWith = (mark: DecimalMark, cell: string): boolean => WRITTEN_WITH[mark].test(withoutSpread(cell));

export const looksNumeric = (cell: string): boolean => isWrittenWith(".", cell) || isWrittenWith(",", cell);

function readWith(mark: DecimalMark, cell: string): number {
  if (!WRITTEN_WITH[mark].test(cell)) return Number.NaN;
  const ungrouped = cell.replace(mark === "." ? /[,\s'’]/g : /[.\s'’]/g, "");
  return Number(ungrouped.replace(",", ".").replace("−", "-").replace("%", "e-2"));
}

/** Reads the numbers of one file. Whether 1,234 is above a thousand is decided by the file's other numbers. */
export class CellNumbers {
  private readonly mark: DecimalMark | undefined;

  constructor(
    private readonly fileName: string,
    rows: readonly { cells: readonly string[] }[],
    private readonly separator: string,
  ) {
    const shows = (mark: DecimalMark, other: DecimalMark): boolean =>
      rows.some(({ cells }) =>
        cells.some((cell) => /[.,]/.test(cell) && isWrittenWith(mark, cell) && !isWrittenWith(other, cell)),
      );
    const [points, commas] = [shows(".", ","), shows(",", ".")];
    if (points !== commas) this.mark = points ? "." : ",";
  }

  read(cell: string, line: number): number {
    if (this.mark) return readWith(this.mark, cell);
    const [withPoint, withComma] = [readWith(".", cell), readWith(",", cell)];
    if (Number.isNaN(withPoint)) return withComma;
    if (Number.isNaN(withComma) || withPoint === withComma) return withPoint;
    // Spreadsheets separate with semicolons just where the comma is the decimal mark.
    const usual = this.separator === ";" ? "," : ".";
    if (cell.includes(usual)) return readWith(usual, cell);
    const readings = `${quote(cell)} could be ${withPoint} or ${withComma}`;
    const advice = "write numbers without thousands separators, and separate cells by commas if decimals have points";
    throw new InputError(`${this.fileName}:${line}: ${readings}; ${advice}`);
  }
}
