/** Stable, and the same in every locale. */
export function sortedBy<Item>(items: readonly Item[], labelOf: (item: Item) => string): Item[] {
  const labelled = items.map((item) => ({ item, label: labelOf(item) }));
  return labelled
    .sort((left, right) => Number(left.label > right.label) - Number(left.label < right.label))
    .map(({ item }) => item);
}
