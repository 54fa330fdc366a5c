// Finds the rows of a file that is one object around them, as an API's answer or a GeoJSON collection is.

import { OutlineCursorLayout, OutlineStop } from '../../bindings/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Pacer } from '../files/pacer.js';
import { PieceReader, type TextFile } from '../text/piece-reader.js';
import { TextWindow } from '../text/text-window.js';

/** The array of the rows, in the file's text as UTF-8. */
export interface Wrapped {
  readonly offset: number;
  readonly end: number;
  readonly line: number;
  readonly hasFeatures?: boolean;
}

interface OuterArray extends Wrapped {
  readonly holds: 'objects' | 'nothing' | 'others';
}

/** A document in which each outermost array is replaced by its index in `arrays`. */
interface Outline {
  readonly root: object;
  readonly arrays: readonly OuterArray[];
}

/** An object with more than this around its arrays is data in its own right. */
const MAX_OUTLINE_CHARACTERS = 2 ** 18;
const MAX_DEPTH = 4;

const ROWS_KEY = /^(data|results?|items|records|rows|value|entries|hits|docs|documents|response|content|_embedded)$/i;
const PAGE_KEY = /^(offset|limit|page|per_?page|page_?size|total_?pages|next|previous)$/i;
const ENVELOPE_KEY = new RegExp(
  `^[_$@]|^(ok|code|kind|type|object|self|href|ur[il]|etag|took|next.*|prev.*|first|last|start|skip|more|done|info|title|about|
query|date|time|schema|message|msg|licen[cs]e|copyright|attribution|description|sources?|warnings?|errors?|links|success)$|
meta|count$|total|^num|pag(e|in)|limit|offset|cursor|token|size|length|status|version|request|has.?more|timestamp|
generated|updated|exported|timed.?out|score|incomplete|header|cache|elapsed|duration|^api|_(at|ts)$`.replaceAll(
    '\n',
    '',
  ),
  'i',
);

/** Gives nothing unless the file is one object. Where it is not, that shows in its first piece or row. */
async function readOutline(file: TextFile, heap: Heap, arena: Pointer, pacer: Pacer): Promise<Outline | undefined> {
  const window = new TextWindow(heap, arena, OutlineCursorLayout);
  const pieces = new PieceReader(file, pacer.wake);
  const arrays: OuterArray[] = [];
  let start = { offset: 0, line: 1 };
  let text = '';
  let isWhole = false;
  window.set({ line: 1 });
  try {
    while (!window.get('isLast') || window.unreadBytes > 0) {
      if (window.unreadBytes === 0 || !window.skipByteOrderMark()) {
        await pacer.untilReady(pieces);
        window.append(pieces.take());
        continue;
      }
      const [from, wasInArray] = [window.get('at'), window.get('arrayDepth') > 0];
      const stop = heap.kernels.passOutline(window.cursor);
      if (stop === OutlineStop.Other || (isWhole && (stop !== OutlineStop.Starved || window.get('objectDepth'))))
        return undefined;
      if (!wasInArray) text += window.text(from, window.get('at'));
      if (text.length > MAX_OUTLINE_CHARACTERS) return undefined;
      if (stop === OutlineStop.ArrayStart) start = { offset: window.offset - 1, line: window.get('line') };
      if (stop === OutlineStop.ArrayEnd) {
        const first = String.fromCharCode(window.get('firstInArray'));
        text += `${arrays.length}]`;
        arrays.push({
          ...start,
          end: window.offset,
          holds: first === '{' ? 'objects' : first === ']' ? 'nothing' : 'others',
        });
      }
      isWhole ||= stop === OutlineStop.ObjectEnd;
    }
  } finally {
    pieces.close();
  }
  try {
    return { root: JSON.parse(text), arrays };
  } catch {
    // The reader of rows says what is wrong, and where.
    return undefined;
  }
}

function rowsIn(value: unknown, outline: Outline, isNamed: boolean, depth: number): Wrapped | undefined {
  if (Array.isArray(value)) {
    const array = outline.arrays[value[0]];
    return array.holds === 'objects' || (array.holds === 'nothing' && isNamed) ? array : undefined;
  }
  if (typeof value !== 'object' || value === null || depth === MAX_DEPTH) return undefined;
  const members = new Map<string, unknown>(Object.entries(value));
  if (members.get('type') === 'FeatureCollection' && Array.isArray(members.get('features'))) {
    const features = rowsIn(members.get('features'), outline, true, depth);
    return features && { ...features, hasFeatures: true };
  }
  // An object with an id is one record, and its lists are its own values.
  if ([...members.keys()].some((key) => /^_?id$/i.test(key))) return undefined;
  const inMember = (key: string, named: boolean): Wrapped[] =>
    [rowsIn(members.get(key), outline, named, depth + 1) ?? []].flat();
  const named = [...members.keys()].filter((key) => ROWS_KEY.test(key)).flatMap((key) => inMember(key, true));
  if (named.length > 0) return named.length === 1 ? named[0] : undefined;
  // A page of an answer may tell anything about its request.
  const isPage = [...members.keys()].filter((key) => PAGE_KEY.test(key)).length > 1;
  const isEnvelope = (key: string): boolean =>
    ENVELOPE_KEY.test(key) || (isPage && typeof members.get(key) !== 'object');
  const payload = [...members.keys()].filter(
    (key) => !isEnvelope(key) || (Array.isArray(members.get(key)) && inMember(key, false).length > 0),
  );
  return payload.length === 1 ? inMember(payload[0], members.size > 1)[0] : undefined;
}

/** `declared` has the names of the columns, if those are given. An object that has one of them is a row itself. */
export async function findWrapped(
  file: TextFile,
  declared: readonly string[],
  heap: Heap,
  arena: Pointer,
  pacer: Pacer,
): Promise<Wrapped | undefined> {
  const outline = await readOutline(file, heap, arena, pacer);
  const rows = outline && rowsIn(outline.root, outline, false, 0);
  if (!rows) return undefined;
  const names = new Set(declared.map((name) => name.toLowerCase()));
  const isOwn = ([key, value]: [string, unknown]): boolean =>
    names.has(key.toLowerCase()) && (typeof value === 'object' || !(rows.hasFeatures || ENVELOPE_KEY.test(key)));
  return Object.entries(outline.root).some(isOwn) ? undefined : rows;
}
