import { IS_TRUE } from '../../bindings/generated.js';
import { compileForEntries } from '../../evaluation/evaluate.js';
import type { EntryEvaluator } from '../../evaluation/per-entry.js';
import { conjunction } from '../../expr/conditions.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { Dictionary } from '../../storage/dictionary.js';
import { CodeFilter } from '../../storage/segment-filters.js';
import { aheadOfRows } from '../../types/errors.js';
import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { wordLayout } from '../../wasm/word-layout.js';
import type { TableAccess } from './table-access.js';

/** A filter that is left for the scan's drivers to fill together. `taken` and `tested` count codes. */
const SharedFill = wordLayout('next', 'filter', 'term', 'taken', 'tested', 'hasFailed');

/** Fills the filters that test a dictionary's codes in place of its strings, with the codes whose entries pass a term. */
export class DictionaryFilters {
  private readonly evaluators: EntryEvaluator[] = [];

  constructor(
    private readonly access: TableAccess,
    private readonly query: QueryContext,
  ) {}

  /** Returns false if an entry raises an error. The term is then left to the rows, since none may bring that entry. */
  *fill(filter: CodeFilter, term: number): Steps<boolean> {
    const dictionary = this.dictionaryOf(filter, term);
    const scratch = new Scratch(this.query.heap, this.query.arena);
    let count: number | undefined = 0;
    for (let first = 0; count !== undefined && first < dictionary.codeCount; first += count ?? 0) {
      if (first > 0) yield;
      scratch.reset();
      count = aheadOfRows(() => this.test(filter, term, dictionary, first, scratch));
    }
    scratch.release();
    return count !== undefined;
  }

  /** Adds the filter to the front of a list for `help`, and gives that list. */
  share(list: Pointer, filter: CodeFilter, term: number): Pointer {
    const { heap, arena } = this.query;
    const fill = heap.allocateZeroed(arena, SharedFill.byteLength);
    heap.set(fill + SharedFill.next, list);
    heap.set(fill + SharedFill.filter, filter.address);
    heap.set(fill + SharedFill.term, term);
    return fill;
  }

  /**
   * Takes one step of filling the list's first filter, and gives what is left of the list. A driver tests the codes that
   * it takes within that step, so another that finds none left to take has to wait only for that long.
   */
  help(list: Pointer, scratch: Scratch): Pointer {
    const { heap } = scratch;
    const filter = new CodeFilter(heap, heap.get(list + SharedFill.filter));
    const term = heap.get(list + SharedFill.term);
    const dictionary = this.dictionaryOf(filter, term);
    const { codeCount } = dictionary;
    if (heap.atomicGet(list + SharedFill.tested) === codeCount) return heap.get(list + SharedFill.next);
    if (heap.atomicGet(list + SharedFill.taken) >= codeCount) return list;
    const first = heap.atomicAdd(list + SharedFill.taken, MAX_CHUNK_ROWS);
    if (first >= codeCount) return list;
    const count = Math.min(MAX_CHUNK_ROWS, codeCount - first);
    if (!aheadOfRows(() => this.test(filter, term, dictionary, first, scratch))) {
      filter.accept(first, Selection.range(0, count, scratch).indices, count);
      heap.atomicSet(list + SharedFill.hasFailed, 1);
    }
    heap.atomicAdd(list + SharedFill.tested, count);
    return list;
  }

  /**
   * A bit for each term of a filled list for which an entry raised an error. All the codes around that entry pass the
   * filter, so the term is left to the rows.
   */
  failedTermsOf(list: Pointer): number {
    const { heap } = this.query;
    let terms = 0;
    for (let fill = list; fill; fill = heap.get(fill + SharedFill.next))
      terms |= heap.atomicGet(fill + SharedFill.hasFailed) << heap.get(fill + SharedFill.term);
    return terms;
  }

  private dictionaryOf(filter: CodeFilter, term: number): Dictionary {
    const { terms, columns } = this.access;
    return filter.dictionary(columns[terms[term].position].type);
  }

  /** Tests a chunk's worth of codes from `first` on, or the rest, and returns how many. */
  private test(filter: CodeFilter, term: number, dictionary: Dictionary, first: number, scratch: Scratch): number {
    const { terms, conjuncts } = this.access;
    const { position, conjuncts: own } = terms[term];
    this.evaluators[term] ??= compileForEntries(
      conjunction(
        'and',
        own.map((index) => conjuncts[index]),
      ),
      position,
      this.query,
    );
    const count = Math.min(MAX_CHUNK_ROWS, dictionary.codeCount - first);
    const { data, validity } = this.evaluators[term](dictionary, Selection.range(first, count, scratch));
    const passing = scratch.allocate(count * 4);
    filter.accept(first, passing, scratch.heap.kernels.keepRows(IS_TRUE, data, validity, 0, count, passing));
    return count;
  }
}
