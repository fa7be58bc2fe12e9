/**
 * Merges lists that share no sequence, lowest rank first, where the rank comes from a wall clock. That clock can be set
 * back, so each list keeps its own order whatever its ranks say.
 */
export function mergeByRank<T>(lists: T[][], rankOf: (item: T) => number): T[] {
  return lists.flatMap((list) => {
    let rank = -Infinity;
    return list.map((item) => ({ item, rank: rank = Math.max(rank, rankOf(item)) }));
  }).sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}
