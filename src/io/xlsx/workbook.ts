import { strFromU8, strToU8, type Unzipped, unzipSync, zipSync } from 'fflate';
import readSheets, { readSheet, SheetNotFoundError } from 'read-excel-file/universal';
import type { Source } from '../files/source.js';
import { quoted } from '../text/faults.js';

export type Cell = string | number | boolean | Date | null;

/** The library holds a workbook's XML as strings, and a sheet as a full grid, in JavaScript's memory. */
const MAX_XML_BYTES = 2 ** 28;
const MAX_CELLS = 2 ** 25;
const MAX_COVER_LINES = 20;

/** The first bytes of Excel's older container, in which it also keeps an encrypted workbook. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

/** The number of a column, counted from 1 for `A`. */
export function columnNumber(letters: string): number {
  return [...letters.toUpperCase()].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
}

/** The cells up to the last row and the last column that hold a value. */
function gridSize(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters, digits] of xml.matchAll(/\sr=["']([A-Z]+)(\d+)["'][^<>/]*>(?!<\/)/g)) {
    rows = Math.max(rows, Number(digits));
    columns = Math.max(columns, columnNumber(letters));
  }
  for (const [, digits] of xml.matchAll(/\sr=["'](\d+)["']/g)) rows = Math.max(rows, Number(digits));
  return rows * Math.max(columns, 1);
}

/** The library would miss an epoch of 1904 that is spelt as a word, and read a time that is written out in the host's zone. */
function withPlainDates(xml: string): string {
  return xml.replace('date1904="true"', 'date1904="1"').replace(/(\st="d"[^<>]*><v>[\d-]+T[\d:.]+)</g, '$1Z<');
}

/** The archive again, with its sizes checked. It is not compressed, since the library would start workers to inflate it. */
function checkedArchive(source: Source, bytes: Uint8Array): Uint8Array {
  let xmlBytes = 0;
  const parts: Unzipped = unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      const isRead = /^xl\/(_rels\/|worksheets\/)?[^/]+\.(xml|rels)$/.test(name) && !name.endsWith('calcChain.xml');
      xmlBytes += isRead ? originalSize : 0;
      if (xmlBytes > MAX_XML_BYTES)
        throw source.error('LIMIT', `a workbook may have ${MAX_XML_BYTES >> 20} MiB of XML. Save it as CSV`);
      return isRead;
    },
  });
  for (const [name, part] of Object.entries(parts)) {
    const xml = strFromU8(part);
    if (gridSize(xml) > MAX_CELLS) throw source.error('LIMIT', `a sheet may span ${MAX_CELLS} cells. Save it as CSV`);
    const plain = withPlainDates(xml);
    if (plain !== xml) parts[name] = strToU8(plain);
  }
  return zipSync(parts, { level: 0 });
}

/** A sheet with nothing, or with only a few lines of prose. */
function isCover(rows: readonly Cell[][]): boolean {
  const lines = rows.map((row) => row.filter((cell) => cell !== null)).filter((cells) => cells.length > 0);
  const isProse = ([cell, other]: Cell[]): boolean =>
    other === undefined && typeof cell === 'string' && /\S \S+ \S/.test(cell);
  return lines.length <= MAX_COVER_LINES && lines.every(isProse);
}

/** The values of a sheet, by default the first that is no cover. A formula gives the result that was saved with it. */
export async function readCells(source: Source, bytes: Uint8Array, sheet?: string | number): Promise<Cell[][]> {
  if (COMPOUND_FILE.every((byte, index) => bytes[index] === byte))
    throw source.error('UNSUPPORTED', 'a workbook with a password, or in the old format xls, is not supported');
  try {
    const archive = new Blob([checkedArchive(source, bytes) as BlobPart]);
    const rows = (await readSheet(archive, sheet ?? 1, { trim: false })) as Cell[][];
    if (sheet !== undefined || !isCover(rows)) return rows;
    const sheets = (await readSheets(archive, { trim: false })).map(({ data }) => data as Cell[][]);
    return sheets.find((own) => !isCover(own)) ?? rows;
  } catch (cause) {
    if (!(cause instanceof SheetNotFoundError)) throw source.blame(cause, 'cannot be read as xlsx');
    const { sheets = [] } = cause as { sheets?: string[] };
    throw source.error('BINDER', `there is no sheet ${quoted(String(sheet))}. It has ${sheets.map(quoted).join(', ')}`);
  }
}
