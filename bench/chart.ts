import { writeFileSync } from 'node:fs';
import { geometricMean } from './report.js';
import { ROOT } from './workload.js';

/** How many times a peer's speed each query of one workload ran at. */
export interface Series {
  readonly workload: string;
  readonly peer: string;
  readonly ratios: readonly number[];
}

const TICKS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
const [WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT] = [760, 170, 30, 44, 52];

function xOf(ratio: number): number {
  const [least, most] = [TICKS[0], TICKS[TICKS.length - 1]];
  const share = Math.log(Math.min(most, Math.max(least, ratio)) / least) / Math.log(most / least);
  return Math.round(LEFT + share * (WIDTH - LEFT - RIGHT));
}

function drawSeries({ workload, peer, ratios }: Series, row: number): string[] {
  const y = TOP + (row + 0.5) * ROW_HEIGHT;
  const mean = geometricMean(ratios);
  return [
    `<text x="16" y="${y - 3}" font-weight="600">${workload}</text>`,
    `<text x="16" y="${y + 13}" fill="#57606a">against ${peer}</text>`,
    ...ratios.map((ratio) => `<circle cx="${xOf(ratio)}" cy="${y + 4}" r="5" fill="#0b6bcb" opacity="0.45"/>`),
    `<path d="M${xOf(mean)} ${y - 7}v22" stroke="#1f2328" stroke-width="2"/>`,
    `<text x="${xOf(mean)}" y="${y - 11}" text-anchor="middle" font-weight="600">${mean.toFixed(1)}×</text>`,
  ];
}

/** Writes build/speed.svg, which the documentation shows: a dot for each query, on a logarithmic axis. */
export function writeChart(all: readonly Series[]): void {
  const bottom = TOP + all.length * ROW_HEIGHT;
  const ticks = TICKS.flatMap((tick) => [
    `<path d="M${xOf(tick)} ${TOP}V${bottom}" stroke="${tick === 1 ? '#57606a' : '#e3e6ea'}"/>`,
    `<text x="${xOf(tick)}" y="${bottom + 16}" text-anchor="middle" fill="#57606a">${tick}×</text>`,
  ]);
  const lines = [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}" font-family="sans-serif" font-size="12">`,
    '<title>The speed of morseldb against its peers</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    '<text x="16" y="24" font-size="14">Times the peer’s speed on one thread: each query, and their geometric mean</text>',
    ...ticks,
    ...all.flatMap(drawSeries),
    '</svg>\n',
  ];
  writeFileSync(new URL('build/speed.svg', ROOT), lines.join('\n'));
}
