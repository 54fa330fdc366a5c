/** The items that pass the test, and the others, each in their order. */
export function partition<Item>(items: readonly Item[], test: (item: Item) => boolean): [Item[], Item[]] {
  const passing: Item[] = [];
  const others: Item[] = [];
  for (const item of items) (test(item) ? passing : others).push(item);
  return [passing, others];
}
