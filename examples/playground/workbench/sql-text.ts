/** A name, as SQL. Values need nothing like it: they are passed as parameters. */
export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
