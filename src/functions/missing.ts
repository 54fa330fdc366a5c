// Which names are DuckDB's, though morseldb lacks them. The library brings the lists, and loads for any unknown name.

export type MissingNames = Readonly<Record<'function' | 'table function' | 'setting', RegExp>>;

let missingNames: MissingNames | undefined;

export function setMissingNames(names: MissingNames): void {
  missingNames = names;
}

/** Ask only about a name that was looked for in vain. */
export function isMissing(category: keyof MissingNames, name: string): boolean {
  return missingNames?.[category].test(name) === true;
}
