import { PIECE_BYTES } from '../../types/memory-file.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import type { Source } from './source.js';

/** A file that is read by columns has no one position, so the share of its rows stands for the share of its bytes. */
export function rowProgress(
  { name, size }: Source,
  rowCount: number,
  { onProgress }: Pick<ReadRequest, 'onProgress'>,
): (rowsLeft: number) => void {
  let reported = 0;
  return (rowsLeft) => {
    const bytesRead = Math.floor(size * (1 - rowsLeft / rowCount));
    if (rowsLeft > 0 && bytesRead - reported < PIECE_BYTES) return;
    reported = bytesRead;
    onProgress?.({ file: name, bytesRead, totalBytes: size });
  };
}
