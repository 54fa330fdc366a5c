import { openCsv } from '../../../src/io/csv/csv-input.js';
import { Pacer } from '../../../src/io/files/pacer.js';
import { Source } from '../../../src/io/files/source.js';
import { formatValue, typeText } from '../../../src/types/sql-type.js';
import { Scratch } from '../../../src/wasm/scratch.js';
import { readValue } from '../../../src/wasm/values.js';
import { testHeap } from '../../support/heap.js';

export const heap = testHeap();

export function piecesOf(content, size = 1 << 16) {
  const bytes = Buffer.from(content);
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
}

/** A file that counts what is done to it. */
export function fileOf(pieces) {
  const file = {
    openFiles: 0,
    piecesRead: 0,
    size: pieces.reduce((total, piece) => total + piece.length, 0),
    async *pieces() {
      file.openFiles++;
      try {
        for (const piece of pieces) {
          file.piecesRead++;
          yield piece;
        }
      } finally {
        file.openFiles--;
      }
    },
  };
  return file;
}

export function open(content, { declared, signal, file, ...options } = {}) {
  const source = new Source('data.csv', file ?? fileOf(Array.isArray(content) ? content : piecesOf(content)));
  return openCsv({ source, options: new Map(Object.entries(options)), declared, heap, pacer: new Pacer(signal) });
}

/** Drives a reader as a scan does. */
export async function* chunksOf(
  input,
  { columns = input.columns.map((_, index) => index), maxRows = 2048, onProgress } = {},
) {
  const arena = heap.createArena(0);
  const scratch = new Scratch(heap, arena);
  let resume = () => {};
  const reader = input.open({ heap, arena, columns, onProgress, wake: () => resume() });
  try {
    while (!reader.isDone) {
      if (!reader.isReady) {
        await new Promise((resolve) => {
          resume = resolve;
        });
      }
      scratch.reset();
      const chunk = reader.read(scratch, maxRows);
      if (chunk) yield chunk;
    }
  } finally {
    reader.close();
    heap.free(arena);
  }
}

/** Each value as text, or null. */
export async function rowsOf(input, request?) {
  const rows = [];
  for await (const chunk of chunksOf(input, request)) {
    for (let row = 0; row < chunk.rowCount; row++) {
      rows.push(
        chunk.columns.map((column) => {
          const value = readValue(heap, column.flat(), row);
          return value === null ? null : formatValue(column.type, value);
        }),
      );
    }
  }
  return rows;
}

export async function readCsv(content, options?) {
  const input = await open(content, options);
  return { columns: input.columns.map(({ name, type }) => `${name} ${typeText(type)}`), rows: await rowsOf(input) };
}
