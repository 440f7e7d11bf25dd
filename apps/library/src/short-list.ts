const MAX_NAMES_SHOWN = 8;

/** "a, b, c", or the first few "and 7 more". */
export function shortList(names: readonly string[]): string {
  const more = names.length - MAX_NAMES_SHOWN;
  return names.slice(0, MAX_NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
