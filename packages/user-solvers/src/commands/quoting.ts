/** Nothing between single quotes means anything to a shell. */
const literal = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** As it would be typed into a shell. */
export function describeCommand(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : literal(word))).join(" ");
}
