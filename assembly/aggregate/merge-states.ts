import { addToCount } from './count';
import { raiseRank, raiseWideRank } from './extreme';
import { ExtremeString, mergeExtremeString } from './extreme-string';
import { mergeFirstValue } from './first-value';
import { mergeFold } from './fold';
import { IntervalSum, mergeIntervalSum } from './interval-sum';
import { Moments, mergeMoments } from './moments';
import { mergePick, Pick } from './pick';
import { StateKind, stateOf } from './state';
import { ExactSum, mergeExactSum } from './sum';
import { mergeList, ValueList } from './value-list';

/** Folds the states of another table into the states of the same groups in this one. */
export function mergeStates(
  groups: usize,
  offset: usize,
  kind: StateKind,
  states: usize,
  stride: u32,
  count: u32,
): void {
  for (let row: u32 = 0; row < count; row++) {
    const state = stateOf(groups, offset, row);
    const other = states + row * stride;
    switch (kind) {
      case StateKind.Count:
        addToCount(state, load<u64>(other));
        break;
      case StateKind.Sum:
      case StateKind.WideSum:
        inline.always(
          mergeExactSum(changetype<ExactSum>(state), changetype<ExactSum>(other), kind === StateKind.WideSum),
        );
        break;
      case StateKind.DoubleSum:
        store<f64>(state, load<f64>(state) + load<f64>(other));
        break;
      case StateKind.Rank:
        raiseRank(state, load<u64>(other));
        break;
      case StateKind.WideRank:
        raiseWideRank(state, load<u64>(other), load<u64>(other, 8));
        break;
      case StateKind.First:
      case StateKind.WideFirst:
        mergeFirstValue(state, other, kind === StateKind.WideFirst);
        break;
      case StateKind.Moments:
      case StateKind.PairMoments:
        mergeMoments(changetype<Moments>(state), changetype<Moments>(other), kind === StateKind.PairMoments);
        break;
      case StateKind.IntervalSum:
        mergeIntervalSum(changetype<IntervalSum>(state), changetype<IntervalSum>(other));
        break;
      case StateKind.Pick:
        mergePick(changetype<Pick>(state), changetype<Pick>(other));
        break;
      case StateKind.List:
        mergeList(changetype<ValueList>(state), changetype<ValueList>(other));
        break;
      case StateKind.MinString:
      case StateKind.MaxString:
        mergeExtremeString(
          changetype<ExtremeString>(state),
          changetype<ExtremeString>(other),
          kind === StateKind.MinString,
        );
        break;
      default:
        mergeFold(kind, state, other);
    }
  }
}
