import type { Column } from '../../types/sql-type.js';
import type { Source } from './source.js';

/** `First Name`, `first-name` and `first_name` are one name. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** The closest comes first, so that columns whose names differ only a little each find their own. */
const SPELLINGS: readonly ((name: string) => string)[] = [(name) => name, (name) => name.toLowerCase(), plainName];

/** For each name, the position of the declared column that has it, or -1. No column is given twice. */
function positionsByName(names: readonly string[], declared: readonly Column[]): number[] {
  const positions = names.map(() => -1);
  for (const spell of SPELLINGS) {
    const taken = new Set(positions);
    const free = Array.from(declared.entries()).filter(([position]) => !taken.has(position));
    const byName = new Map(free.map(([position, { name }]) => [spell(name), position]));
    for (const [index, name] of names.entries()) {
      if (positions[index] >= 0) continue;
      positions[index] = byName.get(spell(name)) ?? -1;
      byName.delete(spell(name));
    }
  }
  return positions;
}

/**
 * The declared column that each of a file's columns fills. Names decide if they all match. Otherwise position does,
 * unless a name speaks against it.
 */
export function matchColumns(
  source: Pick<Source, 'error'>,
  names: readonly string[],
  declared: readonly Column[],
): readonly Column[] {
  if (names.length !== declared.length)
    throw source.error(
      'BINDER',
      `it has ${names.length} columns, but COPY fills ${declared.length}. Use INSERT with a SELECT to choose among them`,
    );
  const positions = positionsByName(names, declared);
  if (!positions.includes(-1)) return positions.map((position) => declared[position]);
  const moved = positions.findIndex((position, index) => position >= 0 && position !== index);
  if (moved < 0) return declared;
  throw source.error(
    'BINDER',
    `its columns match neither by name, since there is no "${names[positions.indexOf(-1)]}" to fill, nor by position, ` +
      `since "${names[moved]}" would fill "${declared[moved].name}". Use a SELECT to say where each goes`,
  );
}
