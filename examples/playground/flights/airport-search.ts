import type { Selection } from '@uwdata/mosaic-core';
import { type ExprNode, isIn, literal, or } from '@uwdata/mosaic-sql';
import { counted, element } from '../page.js';
import type { Airport } from './load.js';

/** Up to this many matches are named. */
const MAX_NAMED = 4;
/** A first letter matches nearly every flight, and the queries for the whole word would wait behind its own. */
const TYPING_PAUSE_MS = 200;

/** So `St. Louis` finds `St Louis`, and the curly apostrophe of a phone finds `O'Hare`. */
function plain(text: string): string {
  return text.toLowerCase().replace(/[.'’]/g, '');
}

function fromOrTo(codes: readonly string[]): ExprNode {
  const values = codes.map((code) => literal(code));
  return values.length > 0 ? or(isIn('origin', values), isIn('destination', values)) : literal(false);
}

function matchesText(codes: readonly string[]): string {
  if (codes.length === 0) return 'No airport matches';
  return `From or to ${codes.length > MAX_NAMED ? counted(codes.length, 'airport') : codes.join(', ')}`;
}

/** Keeps the flights from or to an airport whose code, name, city or state has each word that is typed. */
export class AirportSearch {
  private readonly input = element('input', {
    type: 'search',
    ariaLabel: 'Search airports',
    placeholder: 'A code, a name or a city',
    oninput: () => this.searchAfterPause(),
  });
  private readonly matches = element('output', {});
  readonly element = element(
    'label',
    { id: 'search' },
    element('span', {}, 'Search airports', this.matches),
    this.input,
  );
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly airports: readonly Airport[],
    private readonly selection: Selection,
  ) {}

  reset(): void {
    clearTimeout(this.timer);
    this.input.value = '';
    this.matches.value = '';
  }

  private searchAfterPause(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.search(), TYPING_PAUSE_MS);
  }

  private search(): void {
    const words = plain(this.input.value).match(/[^\s,/-]+/g);
    const codes = this.airports
      .filter(({ description }) => words?.every((word) => plain(description).includes(word)))
      .map(({ code }) => code);
    this.matches.value = words ? matchesText(codes) : '';
    this.selection.update({ source: this, fields: [], value: words, predicate: words && fromOrTo(codes) });
  }
}
