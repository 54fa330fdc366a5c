import { DictionaryBuilderLayout, StringViewLayout } from '../../bindings/generated.js';
import { createDictionaryBuilder } from '../../storage/dictionary-builder.js';
import { MAX_COLUMNS } from '../../types/limits.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { adoptValues } from '../../wasm/vector-operations.js';
import type { KeyMatch } from '../files/key-use.js';

/** Numbers the keys of a file as they turn up, and knows the column of each. */
export class JsonKeys {
  readonly names: string[];
  /** The key of each column, which for a member of a feature is not its name. */
  readonly keys: string[];
  /** For each key, its column or -1. */
  readonly columns: Pointer;
  /** The keys that name no column. */
  private readonly unused: string[] = [];
  private readonly filled = new Set<number>();
  private readonly builder: Pointer;
  private count = 0;

  /**
   * If no names are `given`, each key is a new column. Otherwise a key fills the column of its name, even if the case
   * differs.
   */
  constructor(
    private readonly heap: Heap,
    private readonly arena: Pointer,
    private readonly given: readonly string[] | undefined,
    private readonly hasFeatures: boolean = false,
  ) {
    this.keys = [...(given ?? [])];
    this.names = this.keys.map((key) => this.nameOf(key));
    this.builder = createDictionaryBuilder(heap, arena, MAX_COLUMNS);
    this.columns = heap.allocate(arena, MAX_COLUMNS * 4);
  }

  /** How the keys so far have met the given columns. */
  get match(): KeyMatch {
    const { given = [], filled, unused } = this;
    return {
      filled: given.filter((_, column) => filled.has(column)),
      unfilled: given.filter((_, column) => !filled.has(column)),
      unused,
    };
  }

  /** Writes the number of each key. Returns false when there are too many different ones. */
  encode(keys: Pointer, count: number, codes: Pointer): boolean {
    const { heap, builder } = this;
    if (!heap.kernels.internStrings(builder, keys, 0, count, codes)) return false;
    const entries = new FlatVector(VARCHAR, heap.get(builder + DictionaryBuilderLayout.entries), 0);
    const added = heap.get(builder + DictionaryBuilderLayout.entryCount) - this.count;
    const firstAdded = entries.data + this.count * StringViewLayout.byteLength;
    adoptValues(VARCHAR, firstAdded, added, (bytes) => heap.allocate(this.arena, bytes), heap);
    for (const end = this.count + added; this.count < end; this.count++) {
      heap.set(this.columns + this.count * 4, this.columnOf(String(readValue(heap, entries, this.count))));
    }
    return true;
  }

  /** The key of a feature's own member starts with a quote. */
  private nameOf(key: string): string {
    if (!this.hasFeatures || !key.startsWith('"')) return key;
    return key === '"id' ? 'feature_id' : key.slice(1);
  }

  private columnOf(key: string): number {
    const { names, keys } = this;
    const own = this.nameOf(key);
    if (!this.given) {
      keys.push(key);
      return names.push(own) - 1;
    }
    const exact = keys.indexOf(key);
    const column = exact < 0 ? names.findIndex((name) => name.toLowerCase() === own.toLowerCase()) : exact;
    if (column < 0) this.unused.push(own);
    else this.filled.add(column);
    return column;
  }
}
