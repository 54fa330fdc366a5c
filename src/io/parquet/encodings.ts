// The encodings of values, but for dictionaries. Each gives a function that reads on in a page.

import type { Encoding, SchemaElement } from 'hyparquet';
import { alpDecode } from 'hyparquet/src/alp.js';
import { DeltaCursorLayout, SPARE_OUTPUT_BYTES, StringViewLayout } from '../../bindings/generated.js';
import { checkExpandedSize } from '../../types/limits.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { type Span, spanAfter } from '../compression/expander.js';
import { viewOf } from '../files/file-window.js';
import { damagedPage } from './reading.js';
import { Runs } from './runs.js';
import { fixedBytesOf, type StoredValues } from './stored-slice.js';

/** Gives the next values. Long byte arrays may point into the page. */
export type ValueReader = (count: number, scratch: Scratch) => StoredValues;

/** A page of ALP has its count of values here. */
const ALP_COUNT_OFFSET = 3;

function fixedReader(page: Span, width: number): ValueReader {
  let rest = page;
  return (count, scratch) => {
    if (count * width > rest.length) throw damagedPage();
    const values = scratch.allocate(count * width);
    scratch.heap.copy(values, rest.start, count * width);
    rest = spanAfter(rest, count * width);
    return { values };
  };
}

function plainStringReader(page: Span): ValueReader {
  let rest = page;
  return (count, scratch) => {
    if (count * 4 > rest.length) throw damagedPage();
    const { start } = rest;
    const values = scratch.allocate(count * StringViewLayout.byteLength);
    const length = scratch.heap.kernels.viewPlainStrings(start, rest.length, 0, count, values);
    if (length < 0) throw damagedPage();
    rest = spanAfter(rest, length);
    return { values, bytes: { start, length } };
  };
}

function booleanReader(runs: Runs): ValueReader {
  return (count, scratch) => ({ values: runs.read(count, scratch) });
}

function splitReader(page: Span, width: number): ValueReader {
  const total = page.length / width;
  if (!Number.isInteger(total)) throw damagedPage();
  let position = 0;
  return (count, scratch) => {
    if (position + count > total) throw damagedPage();
    const values = scratch.allocate(count * width);
    scratch.heap.kernels.joinStreams(page.start + position, total, width, count, values);
    position += count;
    return { values };
  };
}

function startDeltas({ start, length }: Span, storage: Scratch): Pointer {
  const cursor = storage.allocate(DeltaCursorLayout.byteLength);
  if (!storage.heap.kernels.startDeltas(cursor, start, start + length)) throw damagedPage();
  return cursor;
}

function deltaReader(page: Span, width: number, storage: Scratch): ValueReader {
  const cursor = startDeltas(page, storage);
  return (count, scratch) => {
    const values = scratch.allocate(count * width);
    if (!scratch.heap.kernels.readDeltas(cursor, width, count, values)) throw damagedPage();
    return { values };
  };
}

function afterDeltas(page: Span, storage: Scratch): Span {
  const length = storage.heap.kernels.bytesAfterDeltas(startDeltas(page, storage));
  if (length < 0) throw damagedPage();
  return spanAfter(page, page.length - length);
}

/** The strings of these lengths at the start of the bytes. */
function viewStrings(bytes: Span, lengths: Pointer, count: number, scratch: Scratch): Required<StoredValues> {
  const values = scratch.allocate(count * StringViewLayout.byteLength);
  const length = scratch.heap.kernels.viewStrings(bytes.start, bytes.length, lengths, count, values);
  if (length < 0) throw damagedPage();
  return { values, bytes: { start: bytes.start, length } };
}

/** All the lengths come first, and then the bytes. */
function deltaLengthReader(page: Span, storage: Scratch): ValueReader {
  const readLengths = deltaReader(page, 4, storage);
  let rest = afterDeltas(page, storage);
  return (count, scratch) => {
    const strings = viewStrings(rest, readLengths(count, scratch).values, count, scratch);
    rest = spanAfter(rest, strings.bytes.length);
    return strings;
  };
}

/** First come the lengths of the prefixes that each string shares with the one before, and then the suffixes. */
function prefixReader(page: Span, fixedBytes: number, storage: Scratch): ValueReader {
  const { heap } = storage;
  const { kernels } = heap;
  const suffixPart = afterDeltas(page, storage);
  const [readPrefixes, readSuffixes] = [page, suffixPart].map((part) => deltaReader(part, 4, storage));
  const arena = storage.createArena();
  let rest = afterDeltas(suffixPart, storage);
  let last: Span = { start: heap.allocate(arena, 0), length: 0 };
  return (count, scratch) => {
    const [prefixes, lengths] = [readPrefixes(count, scratch).values, readSuffixes(count, scratch).values];
    const total = kernels.measurePrefixed(prefixes, lengths, count, last.length, rest.length);
    if (total < 0 || (fixedBytes && total !== count * fixedBytes)) throw damagedPage();
    checkExpandedSize(total);
    const start = scratch.allocate(total + SPARE_OUTPUT_BYTES);
    rest = spanAfter(rest, kernels.joinPrefixes(prefixes, lengths, count, last.start, rest.start, start));
    const length = heap.get(lengths + (count - 1) * 4);
    heap.free(last.start);
    last = { start: heap.allocate(arena, length), length };
    heap.copy(last.start, start + total - length, length);
    return fixedBytes ? { values: start } : viewStrings({ start, length: total }, lengths, count, scratch);
  };
}

/** hyparquet decodes the whole page, which cannot hold more values than `entryCount`. */
function alpReader(
  { start, length }: Span,
  type: 'FLOAT' | 'DOUBLE',
  entryCount: number,
  storage: Scratch,
): ValueReader {
  const view = viewOf(storage.heap.u8.slice(start, start + length));
  const count = view.getUint32(ALP_COUNT_OFFSET, true);
  if (count > entryCount) throw damagedPage();
  const width = fixedBytesOf({ name: '', type });
  const plain = { start: storage.allocate(count * width), length: count * width };
  const values = alpDecode({ view, offset: 0 }, count, type) as Float32Array | Float64Array;
  storage.heap.u8.set(new Uint8Array(values.buffer), plain.start);
  return fixedReader(plain, width);
}

/** What the reader keeps lives in `storage`. It is never asked for no values. */
export function valueReader(
  element: SchemaElement,
  encoding: Encoding,
  page: Span,
  entryCount: number,
  storage: Scratch,
): ValueReader {
  const { type } = element;
  const width = fixedBytesOf(element);
  if (type === 'BOOLEAN') {
    if (encoding === 'PLAIN') return booleanReader(Runs.ofBits(page, storage));
    // The runs come after their length in bytes.
    if (encoding === 'RLE') return booleanReader(new Runs(spanAfter(page, 4), 1, 2, storage));
    throw damagedPage();
  }
  if (encoding === 'PLAIN') return width ? fixedReader(page, width) : plainStringReader(page);
  if (encoding === 'BYTE_STREAM_SPLIT' && width) return splitReader(page, width);
  if (encoding === 'DELTA_BINARY_PACKED' && (type === 'INT32' || type === 'INT64'))
    return deltaReader(page, width, storage);
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY' && !width) return deltaLengthReader(page, storage);
  if (encoding === 'DELTA_BYTE_ARRAY' && type?.endsWith('BYTE_ARRAY')) return prefixReader(page, width, storage);
  if (encoding === 'ALP' && (type === 'FLOAT' || type === 'DOUBLE')) return alpReader(page, type, entryCount, storage);
  throw damagedPage();
}
