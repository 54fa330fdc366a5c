import { CLOSE_ARRAY, CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../json/characters';
import { BACKSLASH, LINE_FEED, SPACE } from './characters';
import { TextCursor } from './cursor';

/** What `passOutline` has just passed. */
export enum OutlineStop {
  /** The scan has used up all the bytes that there are. */
  Starved,
  /** The brackets of an array that is in no other. */
  ArrayStart,
  ArrayEnd,
  /** The last brace of an object that is in no other. */
  ObjectEnd,
  /** A byte that is in no object. */
  Other,
}

@unmanaged
export class OutlineCursor extends TextCursor {
  /** How many arrays are open, and how many objects are open around them. */
  arrayDepth: u32;
  objectDepth: u32;
  isInString: u32;
  isEscaped: u32;
  /** The first byte in the latest array that is in no other. */
  firstInArray: u32;
}

/** Follows the strings and brackets of a document of any size, and checks nothing else. */
export function passOutline(cursor: OutlineCursor): OutlineStop {
  while (cursor.at < cursor.end) {
    const byte = <u32>load<u8>(cursor.at++);
    if (cursor.isInString) {
      cursor.isInString = <u32>(cursor.isEscaped !== 0 || byte !== QUOTE);
      cursor.isEscaped = <u32>(!cursor.isEscaped && byte === BACKSLASH);
      continue;
    }
    cursor.line += <u32>(byte === LINE_FEED);
    if (byte <= SPACE) continue;
    if (!cursor.objectDepth && byte !== OPEN_OBJECT) return OutlineStop.Other;
    if (!cursor.firstInArray) cursor.firstInArray = byte;
    cursor.isInString = <u32>(byte === QUOTE);
    if (byte === OPEN_ARRAY && !cursor.arrayDepth++) {
      cursor.firstInArray = 0;
      return OutlineStop.ArrayStart;
    }
    if (cursor.arrayDepth) {
      if (byte === CLOSE_ARRAY && !--cursor.arrayDepth) return OutlineStop.ArrayEnd;
    } else if (byte === OPEN_OBJECT) cursor.objectDepth++;
    else if (byte === CLOSE_OBJECT && !--cursor.objectDepth) return OutlineStop.ObjectEnd;
  }
  return OutlineStop.Starved;
}
