import { widerByParts } from '../../expr/nested-loss.js';
import { type Column, typeText, VARCHAR } from '../../types/sql-type.js';
import type { FileInput } from './file-input.js';
import type { Source } from './source.js';

export interface Opened {
  readonly source: Source;
  readonly input: FileInput;
}

/** Columns are matched by name, whatever its case. The second of one name matches the second. */
export function keysOf({ columns }: FileInput): string[] {
  const counts = new Map<string, number>();
  return columns.map(({ name }) => {
    const folded = name.toLowerCase();
    counts.set(folded, (counts.get(folded) ?? 0) + 1);
    return `${counts.get(folded)} ${folded}`;
  });
}

/** Types that have no common type are an error or, with `mayBeText`, give VARCHAR. */
export function unite(files: readonly Opened[], mayBeText: boolean): Map<string, Column> {
  const united = new Map<string, Column & { isBlank?: boolean }>();
  for (const [index, { source, input }] of files.entries()) {
    if (input.columns === files[index - 1]?.input.columns) continue;
    for (const [position, key] of keysOf(input).entries()) {
      const { name, type, isBlank } = input.columns[position];
      const earlier = united.get(key);
      if (!earlier || earlier.isBlank) united.set(key, { name: earlier?.name ?? name, type, isBlank });
      if (!earlier || earlier.isBlank || isBlank) continue;
      const wider = widerByParts(earlier.type, type);
      if (!wider && !mayBeText)
        throw source.error(
          'CONVERSION',
          `column "${name}" is ${typeText(type)}, but ${typeText(earlier.type)} in the files before. Give union_by_name = true to read it as VARCHAR`,
        );
      united.set(key, { name: earlier.name, type: wider ?? VARCHAR });
    }
  }
  return united;
}
