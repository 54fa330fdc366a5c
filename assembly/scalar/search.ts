import { bytesOf, viewAt } from '../vector/string-view';
import { findPiece, holdsAt } from './like-pieces';
import { charactersIn } from './strings';

export enum Search {
  Contains,
  Prefix,
  Suffix,
  /** The number of the character where it first begins, or 0, as a BIGINT. The others write BOOLEANs. */
  Position,
}

export function searchStrings(search: Search, texts: usize, pieces: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const text = bytesOf(viewAt(texts, row));
    const length = viewAt(texts, row).length;
    const piece = bytesOf(viewAt(pieces, row));
    const pieceLength = viewAt(pieces, row).length;
    if (search === Search.Prefix || search === Search.Suffix) {
      const at = search === Search.Prefix ? text : text + length - pieceLength;
      store<u32>(out + (row << 2), pieceLength <= length ? holdsAt(at, piece, pieceLength) : 0);
      continue;
    }
    const end = pieceLength ? findPiece(text, text + length, piece, pieceLength) : text;
    if (search === Search.Contains) store<u32>(out + (row << 2), <u32>(end !== 0));
    else store<i64>(out + (row << 3), end ? charactersIn(text, <u32>(end - text) - pieceLength) + 1 : 0);
  }
}
