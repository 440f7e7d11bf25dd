/** At most `count` items, evenly spread. */
export function thinned<Item>(items: readonly Item[], count: number): Item[] {
  const kept = Math.min(count, items.length);
  return Array.from({ length: kept }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / kept)]!);
}

/** Likewise, with the first and the last. */
export function thinnedWithEnds<Item>(items: readonly Item[], count: number): Item[] {
  return items.length <= count ? [...items] : [items[0]!, ...thinned(items.slice(1, -1), count - 2), items.at(-1)!];
}
