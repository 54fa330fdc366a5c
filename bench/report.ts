import { availableParallelism, cpus, totalmem } from 'node:os';

export function printMachine(): void {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}, ${process.platform} ${process.arch}`);
  console.log(`Node ${process.versions.node}, V8 ${process.versions.v8}`);
}

export function printHeading(text: string): void {
  console.log(`\n${text}\n`);
}

/** The first column is aligned left, and the others right. */
export function printTable(header: readonly string[], body: readonly (readonly string[])[]): void {
  const rows = [header, ...body];
  const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  for (const row of rows) {
    const cells = row.map((cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0])));
    console.log(cells.join('   ').trimEnd());
  }
}

export function formatTime(time: number): string {
  return time.toFixed(2);
}

export function formatRatio(ratio: number): string {
  return `${ratio.toFixed(2)}x`;
}

export function formatTarget(ratio: number, target: number): string {
  return `${formatRatio(ratio)} (target ${target}x: ${ratio >= target ? 'met' : 'MISSED'})`;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
