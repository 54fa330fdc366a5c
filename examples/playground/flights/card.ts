import type { Selection } from '@uwdata/mosaic-core';
import { element } from '../page.js';
import { View } from './view.js';

export const NO_FLIGHTS = 'No flights match the filters.';

/** A view in a frame, with a title above and a note below. */
export abstract class Card<Row> extends View<Row> {
  protected readonly head: HTMLElement;
  protected readonly note = element('p', { className: 'note' });

  constructor(title: string, selection: Selection) {
    super(title, selection);
    this.head = element('div', { className: 'head' }, element('h3', {}, title));
    this.element.classList.add('card');
    this.element.prepend(this.head);
    this.element.append(this.note);
  }
}
