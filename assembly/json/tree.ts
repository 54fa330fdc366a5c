// The rows of `json_each` and `json_tree`. A node's id is the number of keys and values before it in its document.

import { digitAt, lowerCase, PERIOD, UNDERSCORE } from '../text/characters';
import { isValid, putBit } from '../vector/bitmap';
import { bytesOf, makeString, viewAt } from '../vector/string-view';
import { CLOSE_ARRAY, isCloser, isOpener, OPEN_ARRAY, OPEN_OBJECT } from './characters';
import { TOO_DEEP } from './children';
import { JsonOutput, putByte, putBytes, putInteger, viewSince } from './output';
import { locate, PathStep } from './path';
import { Escaping, putText, putView } from './rewrite';
import { nextItem, skipSeparators, skipString, skipToken, skipValue } from './skip';

/** The arrays have room for `capacity` nodes, and start as zeros. */
@unmanaged
export class JsonTree {
  capacity: u32;
  /** Values: a key's string, or an index. */
  keys: usize;
  values: usize;
  ids: usize;
  parents: usize;
  hasParent: usize;
  fullKeys: usize;
  paths: usize;
  /** 0 for `json_each`, which has only the children of the root. */
  maxDepth: u32;
  total: u32;
  nextId: u32;
}

function countNodes(at: usize, end: usize): u32 {
  let count: u32 = 0;
  for (at = skipSeparators(at, end); at < end; at = skipSeparators(skipToken(at, end), end))
    count += <u32>!isCloser(load<u8>(at));
  return count;
}

function putKey(output: JsonOutput, start: usize, end: usize): void {
  let at = start;
  while (
    at < end &&
    (lowerCase(load<u8>(at)) - 0x61 < 26 || (at > start && (digitAt(at, end) <= 9 || load<u8>(at) === UNDERSCORE)))
  )
    at++;
  putByte(output, PERIOD);
  if (at === end && at > start) putBytes(output, start, end);
  else putText(output, start, end, true, Escaping.Marks);
}

/** Adds a node. Its full key is the output since `fullKey`, and starts with the node's path. */
function addNode(tree: JsonTree, output: JsonOutput, at: usize, end: usize, fullKey: u64, pathLength: u32): void {
  const node = tree.total++;
  if (node >= tree.capacity || output.length > output.capacity) return;
  makeString(viewAt(tree.values, node), at, end - at);
  viewSince(output, fullKey, viewAt(tree.fullKeys, node));
  makeString(viewAt(tree.paths, node), output.bytes + <usize>fullKey, pathLength);
  store<u32>(tree.ids + (node << 3), tree.nextId);
}

/** The container's full key is the output since `path`. Returns false if it is too deep. */
function addChildren(tree: JsonTree, output: JsonOutput, start: usize, end: usize, path: u64, depth: u32): bool {
  const id = tree.nextId++;
  const first = <u32>load<u8>(start);
  const pathBytes = output.bytes + <usize>path;
  const pathLength = <u32>(output.length - path);
  let key = isOpener(first) ? nextItem(start + 1, end) : 0;
  if (key && depth > tree.maxDepth) return false;
  for (let index: u32 = 0; key; index++) {
    const node = tree.total;
    const fits = node < tree.capacity;
    const fullKey = output.length;
    let at = key;
    putBytes(output, pathBytes, pathBytes + pathLength);
    if (first === OPEN_OBJECT) {
      at = skipString(key, end);
      putKey(output, key + 1, at - 1);
      if (fits) makeString(viewAt(tree.keys, node), key, at - key);
      at = skipSeparators(at, end);
      tree.nextId++;
    } else {
      putByte(output, OPEN_ARRAY);
      putInteger(output, index);
      if (fits) viewSince(output, fullKey + pathLength + 1, viewAt(tree.keys, node));
      putByte(output, CLOSE_ARRAY);
    }
    const after = skipValue(at, end);
    addNode(tree, output, at, after, fullKey, pathLength);
    if (fits && depth) {
      store<u32>(tree.parents + (node << 3), id);
      putBit(tree.hasParent, node, 1);
    }
    if (!depth) tree.nextId += countNodes(at, after);
    else if (!addChildren(tree, output, at, after, fullKey, depth + 1)) return false;
    key = nextItem(after, end);
  }
  return true;
}

/** Each row has its path as steps and as text. Gives the number of nodes. */
export function walkJson(
  tree: JsonTree,
  documents: usize,
  validity: usize,
  paths: usize,
  pathTexts: usize,
  count: u32,
  output: JsonOutput,
  offsets: usize,
): u32 {
  store<u32>(offsets, 0);
  for (let row: u32 = 0; row < count; row++) {
    const document = viewAt(documents, row);
    const start = bytesOf(document);
    const end = start + document.length;
    const at = isValid(validity, row) ? locate(load<PathStep | null>(paths + (row << 2)), start, end) : 0;
    if (at) {
      const after = skipValue(at, end);
      const path = output.length;
      putView(output, viewAt(pathTexts, row));
      tree.nextId = countNodes(start, at);
      if (tree.maxDepth || !isOpener(load<u8>(at)))
        addNode(tree, output, at, after, path, viewAt(pathTexts, row).length);
      if (!addChildren(tree, output, at, after, path, <u32>(tree.maxDepth > 0))) return TOO_DEEP;
    }
    store<u32>(offsets + (row << 2), tree.total, 4);
  }
  return tree.total;
}
