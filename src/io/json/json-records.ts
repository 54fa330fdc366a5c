import {
  IS_FALSE,
  IS_TRUE,
  JSON_BOOLEAN,
  JSON_LIST,
  JSON_NUMBER,
  JSON_STRING,
  JsonCursorLayout,
  JsonMemberLayout,
  JsonPlace,
  JsonStop,
  NumeralLayout,
  READS_AS_BOOLEAN,
  READS_AS_NUMBER,
  READS_AS_TIME,
  StringViewLayout,
} from '../../bindings/generated.js';
import { TEXT_TO_JSON } from '../../expr/json/check.js';
import type { ErrorCode, MorselError } from '../../types/errors.js';
import { MAX_COLUMNS } from '../../types/limits.js';
import { JSON_TYPE, VARCHAR } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { CONTAINERS, JsonValues } from '../../wasm/json-values.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { scatterVector } from '../../wasm/vector-operations.js';
import { checkKeys } from '../files/key-use.js';
import { faultAt, NOT_UTF8, type Place, quoted } from '../text/faults.js';
import type { TextFile } from '../text/piece-reader.js';
import {
  countLineBreaks,
  MAX_RECORD_BYTES,
  Records,
  type RecordsRequest,
  ROW_LIMIT,
  type TextColumn,
} from '../text/records.js';
import { TextWindow } from '../text/text-window.js';
import { JsonKeys } from './json-keys.js';
import type { JsonOptions } from './json-options.js';
import type { Wrapped } from './wrapper.js';

export interface JsonFile extends TextFile {
  readonly options: JsonOptions;
  readonly wrapped?: Wrapped;
}

const TOO_MANY_KEYS = `a file may have ${MAX_COLUMNS} different keys`;

const HEAD_BYTES = 256;

const EXPECTED: Partial<Record<number, string>> = {
  [JsonStop.NoObject]: 'an object, in an array or on a line of its own, or else the option records = false,',
  [JsonStop.NoKey]: 'a key in double quotes',
  [JsonStop.NoColon]: 'a colon',
  [JsonStop.NoValue]: 'a value',
  [JsonStop.NoComma]: 'a comma or a closing bracket',
  [JsonStop.OpenString]: 'a string that ends on its line',
  [JsonStop.NoEnd]: "the end of the file after its array, or else the option format = 'unstructured',",
  [JsonStop.BadEscape]: 'a string whose escapes stand for whole characters',
};

/** A string may be any kind of time, whose bits are the highest, or stand among numbers. Any other mix is text. */
const READINGS: Partial<Record<number, number>> = {
  0: -1,
  [JSON_BOOLEAN]: READS_AS_BOOLEAN,
  [JSON_NUMBER]: READS_AS_NUMBER,
  [JSON_STRING]: -READS_AS_TIME | READS_AS_NUMBER,
  [JSON_STRING | JSON_NUMBER]: READS_AS_NUMBER,
};

/** The objects of a JSON file, in an array or one after another. */
export class JsonRecords extends Records<typeof JsonCursorLayout> {
  readonly names: readonly string[];
  readonly isEmptyNull: boolean = false;
  readonly isWhole: boolean;
  /** Hears of each column that is taken from a batch, with the kinds of its members. */
  onColumn?: (index: number, kinds: number, rowCount: number, scratch: Scratch) => void;
  readonly keys: JsonKeys;
  /** Whether the file starts with an array, once that is known. */
  private isArray?: boolean;
  /** The last member of each column. */
  private lasts: Pointer = 0;

  constructor(file: JsonFile, given: readonly string[] | undefined, request: RecordsRequest) {
    const { heap, arena } = request;
    const { wrapped = { offset: 0, line: 1 } } = file;
    const hasFeatures = file.wrapped?.hasFeatures ?? false;
    const window = new TextWindow(heap, arena, JsonCursorLayout);
    const keys = new JsonKeys(heap, arena, given, hasFeatures);
    window.set({ line: wrapped.line, hasFeatures, numeral: heap.allocate(arena, NumeralLayout.byteLength) });
    const { isWhole, keepsArrays } = file.options;
    if (isWhole)
      window.set({ keepsArrays, wholeKey: vectorOf(new Scratch(heap, arena), VARCHAR, [given?.[0] ?? 'json']).data });
    super(file, window, wrapped, request);
    this.isWhole = isWhole;
    this.keys = keys;
    this.names = keys.names;
  }

  /** A list or an object is given as its JSON text. */
  column(index: number, scratch: Scratch): TextColumn {
    const { vector, kinds } = this.gather(index, false, scratch);
    if (this.onColumn) this.onColumn(index, kinds, this.rowCount, scratch);
    else if (kinds >= JSON_LIST) this.minifyNested(index, vector, scratch);
    return Object.assign(vector, { readings: READINGS[kinds] ?? 0 });
  }

  /** The values as they are written, of which the nested ones have not been checked. A NULL row is empty. */
  written(index: number, scratch: Scratch): FlatVector {
    return this.gather(index, true, scratch).vector;
  }

  placeOf(row: number, column: number): Place {
    const { heap } = this;
    let member = heap.get(this.lasts + column * 4);
    while (member && heap.get(member + JsonMemberLayout.row) !== row)
      member = heap.get(member + JsonMemberLayout.previous);
    return {
      path: this.file.path,
      line: member && heap.get(member + JsonMemberLayout.line),
      column: this.names[column],
    };
  }

  textOf(row: number, scratch: Scratch): string {
    const members = this.names.flatMap((name, column) => {
      const value = readValue(this.heap, this.written(column, scratch), row);
      return value ? (this.isWhole ? value : `${JSON.stringify(name)}:${value}`) : [];
    });
    return this.isWhole ? members.join() : `{${members}}`;
  }

  adviceForWord(): string {
    return 'Mend the value, or read the column as VARCHAR';
  }

  protected split(scratch: Scratch, maxRows: number): boolean {
    const { window, heap } = this;
    if (!window.skipByteOrderMark()) return true;
    // The shortest member is `"":0,`, and the shortest value `0,`.
    const capacity = Math.min(2 * MAX_COLUMNS, (window.unreadBytes >>> (this.isWhole ? 1 : 2)) + 2);
    const keys = scratch.allocate(capacity * StringViewLayout.byteLength);
    const members = scratch.allocate(capacity * JsonMemberLayout.byteLength);
    const start = window.get('at');
    const firstLine = window.get('line');
    this.isArray ??= this.startsWithArray();
    // Among lines, a bracket is then a fault in one of them.
    if (this.isArray === false && this.file.options.ignoresErrors) window.set({ keepsArrays: true });
    this.rowCount = heap.kernels.splitObjects(window.cursor, maxRows, MAX_COLUMNS, keys, members);
    const invalid = window.firstInvalidByte(start);
    if (invalid) {
      const line = firstLine + countLineBreaks(window.text(start, invalid));
      throw this.error('IO', line, `${quoted(window.excerpt(invalid))} ${NOT_UTF8}`);
    }
    const isStarved = this.checkStop();
    this.link(keys, members, scratch);
    return isStarved;
  }

  private gather(index: number, asJson: boolean, scratch: Scratch): { vector: FlatVector; kinds: number } {
    const { heap, rowCount } = this;
    const views = scratch.allocate(rowCount * StringViewLayout.byteLength);
    const validity = scratch.allocateBitmap(rowCount);
    const kinds = heap.kernels.gatherMembers(heap.get(this.lasts + index * 4), asJson, rowCount, views, validity);
    const hasNulls = heap.kernels.countBits(validity, rowCount) < rowCount;
    return { vector: new FlatVector(VARCHAR, views, hasNulls ? validity : 0), kinds };
  }

  /** What is malformed stays as it is written. */
  private minifyNested(index: number, texts: FlatVector, scratch: Scratch): void {
    const { heap, rowCount } = this;
    const nested = new JsonValues(this.written(index, scratch).data, rowCount, scratch).only(CONTAINERS);
    const { vector } = TEXT_TO_JSON.run(nested, JSON_TYPE, true, rowCount, scratch);
    const rows = scratch.allocate(rowCount * 4);
    const count = heap.kernels.keepRows(IS_FALSE | IS_TRUE, vector.data, vector.validity, 0, rowCount, rows);
    const chosen = new JsonValues(
      new Selection(rows, count, scratch).pick(vector.data, StringViewLayout.byteLength),
      count,
      scratch,
    );
    scatterVector(chosen.json(), rows, count, texts, heap);
  }

  private link(keyViews: Pointer, members: Pointer, scratch: Scratch): void {
    const { window, heap, keys } = this;
    const count = window.get('memberCount');
    const codes = scratch.allocate(count * 4);
    if (!keys.encode(keyViews, count, codes)) throw this.error('LIMIT', window.get('line'), TOO_MANY_KEYS);
    this.lasts = scratch.allocateZeroed(this.names.length * 4);
    const repeated = heap.kernels.linkMembers(members, codes, count, keys.columns, this.lasts);
    if (repeated >= 0) {
      const key = String(readValue(heap, new FlatVector(VARCHAR, keyViews, 0), repeated));
      const line = heap.get(members + repeated * JsonMemberLayout.byteLength + JsonMemberLayout.line);
      throw this.error('IO', line, `the object has the key ${quoted(key)} twice`);
    }
    if (window.get('isLast') && !window.unreadBytes) {
      const { source, keyUse } = this.file;
      checkKeys(source, keys.match);
      keyUse?.add(source, keys.match);
    }
  }

  private checkStop(): boolean {
    const { window } = this;
    const stop = window.get('stop');
    const expected = EXPECTED[stop];
    if (expected) {
      const found = window.excerpt(window.get('stopAt'));
      // UTF-16 can pass for UTF-8, but not without NUL bytes.
      const problem = found.includes('\0')
        ? `${quoted(found)} ${NOT_UTF8}`
        : `expected ${expected} but found ${quoted(found)}`;
      return this.rejectRow(window.get('stopLine'), problem);
    }
    if (stop === JsonStop.TooManyKeys) throw this.error('LIMIT', window.get('line'), TOO_MANY_KEYS);
    if (stop === JsonStop.Full) return false;
    if (window.unreadBytes > MAX_RECORD_BYTES)
      throw this.error('LIMIT', window.get('line'), `the object is over ${ROW_LIMIT}`);
    const isInArray = window.get('place') === JsonPlace.BeforeElement || window.get('place') === JsonPlace.AfterElement;
    if (window.get('isLast') && (window.unreadBytes > 0 || isInArray)) {
      const open = window.unreadBytes > 0 ? `the object ${quoted(window.excerpt(window.get('at')))}` : 'its array';
      return this.rejectRow(window.get('line'), `the file ends inside ${open}, so it may be cut off`);
    }
    return true;
  }

  private startsWithArray(): boolean | undefined {
    const { window } = this;
    const start = window.get('at');
    const head = window.text(start, Math.min(start + HEAD_BYTES, window.get('end'))).trimStart();
    if (head === '') return undefined;
    return this.isWhole ? head[0] === '[' && !window.get('keepsArrays') : /^\[\s*([{\]]|$)/.test(head);
  }

  /** Only lines show where the next row starts, so a fault in an array cannot be ignored. */
  private rejectRow(line: number, problem: string): boolean {
    const { window, file } = this;
    if (this.isArray || !file.options.ignoresErrors) throw this.error('IO', line, problem);
    return this.rejectLine({ code: 'IO', place: { path: file.path, line: window.get('line') }, problem });
  }

  private error(code: ErrorCode, line: number, problem: string): MorselError {
    return faultAt(code, { path: this.file.path, line }, problem);
  }
}
