import { ETC_HEADER, startsWithNumber } from "./etc.ts";
import { type Format, linesOf, type Source } from "./reader.ts";
import { SWF_FIELDS } from "./swf.ts";

const SAMPLE_CHARACTERS = 200_000;

/** Tells the family from the content. Which of two documents or two tables it is shows only after parsing. */
export function detectFormat({ path, text, entry }: Source): Format | "document" {
  const lines = [...linesOf(text.slice(0, SAMPLE_CHARACTERS))].map(({ content }) => content);
  const opening = lines.find((line) => !line.startsWith("#")) ?? "";
  if (opening.startsWith("<")) return "dax";
  const opensDocument = /^([{[]|---|["']?(tasks|machines|times|edges)["']?\s*:)/i.test(opening);
  if (opensDocument || /\.(ya?ml|json)(\.gz)?$/i.test(path)) return "document";

  const start = lines.findIndex(startsWithNumber);
  const [first = [], second = []] = lines.slice(start, start + 2).map((line) => line.split(/\s+/));
  if (
    /\.swf(\.gz)?$/i.test(path) ||
    (first.length === SWF_FIELDS && (opening.startsWith(";") || first.includes("-1")))
  ) {
    return "swf";
  }
  if (start < 0) return "csv";
  const hasShape = entry.tasks !== undefined && entry.machines !== undefined;
  // A table's first row of whole numbers can look like a header, but is as wide as the row below it.
  if (ETC_HEADER.test(lines[start]!) && (second.length !== first.length || (start === 0 && !hasShape))) return "etc";
  return hasShape && !entry.mips && /^[^\s,;|]+$/.test(lines[start]!) ? "etc" : "csv";
}
