/** A path on the host where a sweep ran, and what stands for it and all below it now. */
export type Move = [from: string, to: string];

export type Mover = (text: string) => string;

/** Where a path can begin within a word, a script or a URL, as in `--data=/x`, `-I/x` and `file:///x`. */
const PATH_START = /(?<=^|[^\p{L}\d_.~/}-]|(?:^|\s)-[A-Za-z]|file:\/\/)(?:\/|~\/|\$HOME\/|\$\{HOME\}\/)/gu;

const IN_NAME = /[\p{L}\d_.-]/u;

/** Gives the function that rewrites the moved paths in any text. The longest match wins. */
export function moverOf(moves: readonly Move[]): Mover {
  const targets = new Map(moves);
  const lengths = [...new Set(moves.map(([from]) => from.length))].sort((a, b) => b - a);
  if (lengths.length === 0) return (text) => text;
  return (text) => {
    let [moved, done] = ["", 0];
    for (const { index } of text.matchAll(PATH_START)) {
      const fits = (length: number): boolean =>
        targets.has(text.slice(index, index + length)) && !IN_NAME.test(text[index + length] ?? "");
      const from =
        index < done ? undefined : lengths.filter(fits).map((length) => text.slice(index, index + length))[0];
      if (from === undefined) continue;
      moved += text.slice(done, index) + targets.get(from);
      done = index + from.length;
    }
    return moved + text.slice(done);
  };
}

/** JSON data, with the paths in its strings moved. */
export const movedData = <Data>(data: Data, move: Mover): Data =>
  JSON.parse(JSON.stringify(data), (_, value) => (typeof value === "string" ? move(value) : value));
