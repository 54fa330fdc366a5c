import type { Selection } from '@uwdata/mosaic-core';
import { count, desc, Query, type SelectQuery } from '@uwdata/mosaic-sql';
import { counted, element } from '../page.js';
import type { AirportMenu } from './airport-menu.js';
import { Card, NO_FLIGHTS } from './card.js';

const BARS = 8;

interface Origin {
  readonly origin: string;
  readonly flights: number;
}

/** A bar for each of the busiest origins. A click on one chooses it in the menu, and another lets go of it. */
export class BusiestAirports extends Card<Origin> {
  /** They are reused, so that the one with the focus keeps it. */
  private readonly bars = Array.from({ length: BARS }, () => element('button', { type: 'button', hidden: true }));

  constructor(
    private readonly menu: AirportMenu,
    selection: Selection,
  ) {
    super('Busiest airports, by departures', selection);
    menu.exempt.add(this);
    selection.addEventListener('value', () => this.redraw());
    for (const bar of this.bars)
      bar.onclick = ({ detail }) => {
        // The second half of a double click would undo the first.
        if (detail < 2) menu.choose(bar.value === menu.code ? '' : bar.value);
      };
    this.element.classList.add('tall');
    this.body.classList.add('bars');
    this.body.append(...this.bars);
  }

  protected override select(): SelectQuery {
    return Query.from('flights')
      .select('origin', { flights: count() })
      .groupby('origin')
      .orderby(desc('flights'), 'origin');
  }

  protected override draw(origins: readonly Origin[]): void {
    for (const [rank, bar] of this.bars.entries()) {
      bar.hidden = rank >= origins.length;
      if (bar.hidden) continue;
      const { origin, flights } = origins[rank];
      bar.value = origin;
      bar.ariaLabel = `${origin}, ${counted(flights, 'flight')}`;
      bar.ariaPressed = `${origin === this.menu.code}`;
      bar.textContent = origin;
      bar.dataset.count = flights.toLocaleString('en');
      bar.style.setProperty('--share', `${(100 * flights) / origins[0].flights}%`);
    }
    const more = origins.length > BARS ? `Not shown: ${counted(origins.length - BARS, 'more airport')}.` : '';
    this.note.textContent = origins.length === 0 ? NO_FLIGHTS : more;
  }
}
