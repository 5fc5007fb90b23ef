/** Splits a list, in order, into groups that weigh at most `maxWeight`. An item that is heavier goes alone. */
export function* groupsOf<T>(items: T[], maxWeight: number, weigh: (item: T) => number): Generator<T[]> {
  let group: T[] = [];
  let total = 0;
  for (const item of items) {
    const weight = weigh(item);
    if (total + weight > maxWeight && group.length > 0) {
      yield group;
      group = [];
      total = 0;
    }
    group.push(item);
    total += weight;
  }
  if (group.length > 0) yield group;
}
