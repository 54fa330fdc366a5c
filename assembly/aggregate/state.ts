// A state is a field of a group's record. All zeros is the state of no rows.
// Kernels that update states take `groups`, each row's record, and the state's `offset` in a record. Without keys,
// `groups` is 0 and `offset` is the address of the only state.
// Kernels that read them take `states`, the first of some states that lie `stride` bytes apart.

export enum StateKind {
  Count,
  Sum,
  WideSum,
  DoubleSum,
  Rank,
  WideRank,
  First,
  WideFirst,
  MinString,
  MaxString,
  Moments,
  PairMoments,
  BitAnd,
  BitOr,
  BitXor,
  Product,
  CompensatedSum,
  Pick,
  List,
  IntervalSum,
  /** A sample is never merged with another. The other's values are added to it one by one. */
  Sample,
}

export function stateOf(groups: usize, offset: usize, row: u32): usize {
  return groups ? load<usize>(groups + (row << 2)) + offset : offset;
}
