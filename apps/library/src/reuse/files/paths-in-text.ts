import { resolve } from "node:path";
import { isTooGeneral } from "./stamps.ts";

/** Longer text is no path on any file system. */
const MAX_PATH = 4096;

/** Ever finer ways to cut text, since a path may itself hold spaces, commas or an equals sign. */
const PIECES = [
  /(?<==).+/gs,
  /(?<=")[^"\n]+(?=")|(?<=')[^'\n]+(?=')/g,
  /(?:\\ |[^\s"'`;&|()<>])+/g,
  /(?<==)(?:\\ |[^\s"'`;&|()<>])+/g,
  /(?:\\ |[^\s"'`;&|()<>=,:@[\]])+/g,
  /(?<=(?:^|\s)-[A-Za-z])\/[^\s"'`;&|()<>]+/g,
];

export interface Piece {
  text: string;
  /** What precedes it in the word. */
  before: string;
}

/** Every part of a word that might be a path, the whole word included. */
export function piecesOf(word: string): Piece[] {
  const plain = word.replace(/"?\$(HOME\b|\{HOME\})"?/g, "~");
  const pieces = new Map([[plain, ""]]);
  for (const pattern of PIECES) {
    for (const { 0: text, index } of plain.matchAll(pattern)) pieces.set(text, plain.slice(0, index).slice(-100));
  }
  return Array.from(pieces, ([text, before]) => ({ text: text.replaceAll("\\ ", " "), before }));
}

/** The path that text stands for. A relative one stands for something only where the solver runs in `folder`. */
export function pathOf(text: string, folder: string | undefined): string | undefined {
  if (text === "" || text.length > MAX_PATH || /[\n\0]/.test(text)) return undefined;
  // A lone * is more often a product than a pattern, and // starts a comment or a URL's host.
  if (/^(\*[\W\d]*(\/|$)|\/\/[^/])/.test(text)) return undefined;
  if (text.startsWith("~/")) return isTooGeneral(text) ? undefined : text.replace(/\/+$/, "");
  if (!text.startsWith("/") && (folder === undefined || text.startsWith("-"))) return undefined;
  const path = resolve(folder ?? "/", text);
  return isTooGeneral(path) ? undefined : path;
}

/** A path that code completes, as in f"/models/{name}.pkl", "/models/%d.pkl" or "/models/run-" + name, as a pattern. */
export const withWildcards = (text: string): string =>
  text.replace(/\$?\{[^}]*\}?|\$\w+|%[\d.]*[a-z]|(?<=[-_])$/g, "*").replace(/\*+/g, "*");

/** Interpreters and the system's programs differ from host to host, and are replaced by every upgrade. */
export function isHostsProgram(path: string): boolean {
  const isInstalled = /^\/(usr\/(local\/)?)?s?bin\/[^/]+$|^\/(nix\/store|opt\/homebrew|snap)\//.test(path);
  return (
    isInstalled || /\/(bin|shims)\/(python[\d.]*|pypy[\d.]*|node|Rscript|R|java|julia|perl|ruby|bash|sh|uv)$/.test(path)
  );
}
