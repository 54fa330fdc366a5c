import type { MosaicClient, Selection } from '@uwdata/mosaic-core';
import { eq, literal } from '@uwdata/mosaic-sql';
import { element } from '../page.js';
import type { Airport } from './load.js';

/** Filters the flights by the airport in one column. */
export class AirportMenu {
  /** The clients that it does not filter. */
  readonly exempt = new Set<MosaicClient>();
  private readonly select = element('select', { onchange: () => this.choose(this.code) });
  readonly element: HTMLElement;

  constructor(
    name: string,
    private readonly column: string,
    airports: readonly Airport[],
    private readonly selection: Selection,
  ) {
    this.select.append(new Option('Any airport', ''));
    this.select.append(...airports.map(({ code, city }) => new Option(`${code} · ${city}`, code)));
    this.element = element('label', {}, element('span', {}, name), this.select);
  }

  /** It is empty when any airport will do. */
  get code(): string {
    return this.select.value;
  }

  /** The clause has no `meta`, so Mosaic does not pre-aggregate for it: one scan is quicker for one choice. */
  choose(code: string): void {
    // A chart may offer an airport that was written after the menu was made.
    if (![...this.select.options].some(({ value }) => value === code)) this.select.append(new Option(code, code));
    this.select.value = code;
    const predicate = code ? eq(this.column, literal(code)) : null;
    this.selection.update({ source: this, clients: this.exempt, fields: [], value: code, predicate });
  }

  /** Mosaic calls it when the selection is reset. */
  reset(): void {
    this.select.value = '';
  }
}
