import type { PanelSpec } from './panel.js';

/** The chart's outermost bars also hold all the returns beyond them. */
const MAX_PERCENT = 20;

const plain = new Intl.NumberFormat('en');
const signed = new Intl.NumberFormat('en', { signDisplay: 'exceptZero' });
const asText = (value: unknown): string => `${value}`;
const asNumber = (value: unknown): string => (value === null ? '–' : plain.format(value as number));
const asGain = (value: unknown): string => (value === null ? '–' : signed.format(value as number));

function asPercent(value: unknown): string {
  const percent = value as number;
  const bound = percent < 0 ? '≤' : '≥';
  return `${Math.abs(percent) === MAX_PERCENT ? bound : ''}${signed.format(percent)}%`;
}

/** What the board watches. Each query is ordinary SQL, and the engine keeps each up to date by the rows that change. */
export const PANELS: readonly PanelSpec[] = [
  {
    id: 'totals',
    title: 'Totals',
    sql: `
SELECT count(*) AS positions, count_if(value > cost) AS winners,
       sum(value) AS value, sum(value - cost) AS gain
FROM positions`,
    columns: [
      { key: 'positions', name: 'Positions', format: asNumber },
      { key: 'winners', name: 'In profit', format: asNumber },
      { key: 'value', name: 'Value, $', format: asNumber },
      { key: 'gain', name: 'Gain, $', format: asGain },
    ],
  },
  {
    id: 'sectors',
    title: 'By sector',
    sql: `
SELECT sector, sum(value) AS value, sum(value - cost) AS gain
FROM positions JOIN instruments ON instruments.id = instrument
GROUP BY sector
ORDER BY sector`,
    columns: [
      { key: 'sector', name: 'Sector', format: asText },
      { key: 'value', name: 'Value, $', format: asNumber },
      { key: 'gain', name: 'Gain, $', format: asGain },
    ],
  },
  {
    id: 'top',
    title: 'The 10 largest gains',
    sql: `
SELECT symbol, positions.id, value, value - cost AS gain
FROM positions JOIN instruments ON instruments.id = instrument
ORDER BY gain DESC, positions.id
LIMIT 10`,
    columns: [
      { key: 'symbol', name: 'Symbol', format: asText },
      { key: 'id', name: 'Position', format: asText },
      { key: 'value', name: 'Value, $', format: asNumber },
      { key: 'gain', name: 'Gain, $', format: asGain },
    ],
  },
  {
    id: 'returns',
    title: 'Positions by their return',
    sql: `
SELECT greatest(-${MAX_PERCENT}, least(${MAX_PERCENT}, round(100 * (value - cost) / cost)))::INTEGER AS percent,
       count(*) AS positions
FROM positions
GROUP BY percent
ORDER BY percent`,
    columns: [
      { key: 'percent', name: 'Return', format: asPercent },
      { key: 'positions', name: 'Positions', format: asNumber },
    ],
    bars: { place: 'percent', height: 'positions', reach: MAX_PERCENT },
  },
];
