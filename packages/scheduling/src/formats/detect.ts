import { ETC_HEADER, startsWithNumber } from "./etc.ts";
import { type Format, linesOf, type Source } from "./reader.ts";
import { SWF_FIELDS } from "./swf.ts";

const SAMPLE_CHARACTERS = 200_000;

/**
 * Picks the one reader that gets the file, from how it starts. If that reader refuses it, no other is tried.
 * "document" is YAML or JSON: only parsing tells an instance file from a WfFormat workflow.
 */
export function detectFormat({ path, text, entry }: Source): Format | "document" {
  const lines = [...linesOf(text.slice(0, SAMPLE_CHARACTERS))].map(({ content }) => content);
  const opening = lines.find((line) => !line.startsWith("#")) ?? "";
  if (opening.startsWith("<")) return "dax";
  const opensDocument = /^([{[]|---|["']?(tasks|machines|times|edges)["']?\s*:)/i.test(opening);
  if (opensDocument || /\.(ya?ml|json)(\.gz)?$/i.test(path)) return "document";
  if (/\.swf(\.gz)?$/i.test(path)) return "swf";

  const start = lines.findIndex(startsWithNumber);
  if (start < 0) return "csv";
  const [head = "", ...rest] = lines.slice(start).filter((line) => !line.startsWith("#"));
  const words = head.split(/\s+/);
  // A table with semicolons between its cells can start with one too.
  const hasSwfComment = opening.startsWith(";") && words.length > 1 && !head.includes(";");
  if (hasSwfComment || (words.length === SWF_FIELDS && words.includes("-1"))) return "swf";

  const hasShape = entry.tasks !== undefined && entry.machines !== undefined;
  const isAsWideAsNext = rest[0]?.split(/\s+/).length === words.length;
  if (/^\d+(\s+\d+)+$/.test(head) && rest.length > 0 && !isAsWideAsNext && (start === 0 || ETC_HEADER.test(head))) {
    return "etc";
  }
  if (ETC_HEADER.test(head) && start === 0 && !hasShape && !isFirstTask(words, rest)) return "etc";
  return hasShape && !entry.mips && /^[^\s,;|]+$/.test(head) ? "etc" : "csv";
}

/** "4 3 1" also starts a table of three machines. It is a header if it gives the shape below, or has the only whole numbers. */
function isFirstTask([tasks, machines, kind = "0"]: string[], rest: string[]): boolean {
  const describesRest = machines === "3" && (Number(tasks) === rest.length || rest.every((line) => line.includes(".")));
  return kind !== "0" && !describesRest;
}
