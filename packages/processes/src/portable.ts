// A failure's text is stored, and has to read the same whichever host it happened on.
import { inspect } from "node:util";
import { SPARE_FOLDER } from "./scratch.ts";

/** The build puts all our code in one folder. */
const OWN_CODE = new URL(".", import.meta.url).href;

const FRAME = /^\s+at /;

/** What was thrown, and the frames that led there. */
export function stackOf(thrown: unknown): string {
  if (!(thrown instanceof Error)) return typeof thrown === "string" ? thrown : inspect(thrown);
  const frames = thrown.stack?.split("\n").filter((line) => FRAME.test(line) && !thrown.message.includes(line)) ?? [];
  return [thrown.message || thrown.name, ...frames].join("\n");
}

/** `text` without the folders under `scratch`, process ids, and stack frames that are not the user's. */
export function portable(text: string, scratch: string): string {
  const folder = scratch.replace(/[^\w/]/g, "\\$&");
  return text
    .split("\n")
    .filter((line) => !(FRAME.test(line) && (/[( ]node:|<anonymous>\)?$/.test(line) || line.includes(OWN_CODE))))
    .join("\n")
    .replace(new RegExp(`(file://)?${folder}/\\d+(?:/${SPARE_FOLDER}\\b)*(/)?`, "g"), (_, _scheme, slash) =>
      slash ? "" : ".",
    )
    .replace(/^\(node:\d+\) /gm, "")
    .replace(/(: line \d+:) +\d+ (?=[A-Z])/g, "$1 ");
}
