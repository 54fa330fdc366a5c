/** Gives unnamed and repeated columns the names that DuckDB does. */
export function columnNames(written: readonly string[]): string[] {
  const uses = new Map<string, number>();
  return written.map((given, index) => {
    let name = given || `column${String(index).padStart(String(written.length - 1).length, '0')}`;
    for (let used = uses.get(name.toLowerCase()); used; used = uses.get(name.toLowerCase())) {
      uses.set(name.toLowerCase(), used + 1);
      name = `${name}_${used}`;
    }
    uses.set(name.toLowerCase(), 1);
    return name;
  });
}
