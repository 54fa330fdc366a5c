import type { ExportOptions } from 'morseldb';
import { element } from '../page.js';

/** The engine's CSV writer puts a `'` before text that a spreadsheet would run as a formula. */
export const FORMATS: Readonly<Record<string, ExportOptions>> = {
  CSV: { format: 'csv' },
  Parquet: { format: 'parquet' },
  JSON: { format: 'json', array: true },
  Arrow: { format: 'arrow' },
};

export function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  element('a', { href, download: name }).click();
  // Nothing tells when the browser has begun to read it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
