// Reads a file's schema as columns, by the rules of Parquet's LogicalTypes.md, including its rules for older layouts.

import type { SchemaElement, SchemaTree } from 'hyparquet';
import { checkNestingDepth, listOf, mapOf, structOf } from '../../types/nested-type.js';
import { type SqlType, VARCHAR } from '../../types/sql-type.js';
import type { FileColumn } from '../files/file-input.js';
import { columnNames } from '../text/column-names.js';
import { annotationOf, type ParquetDecoder } from './parquet-types.js';

/** What the levels of its leaves say of a column. assembly/parquet/levels.ts describes them. */
export interface Levels {
  /** How many lists it lies in. */
  readonly depth: number;
  /** The definition level from which the innermost of those lists has an element. */
  readonly placed: number;
  /** The one from which it is not NULL. */
  readonly defined: number;
}

/** A column, or a part of one. It is plain data. */
export interface ParquetColumn extends FileColumn, Levels {
  readonly element: SchemaElement;
  /** The position of its first leaf among a row group's column chunks. */
  readonly leaf: number;
  readonly isLeaf?: boolean;
  readonly parts: readonly ParquetColumn[];
}

export const TOP_LEVELS: Levels = { depth: 0, placed: 0, defined: 0 };

export function leavesOf(column: ParquetColumn): ParquetColumn[] {
  return column.isLeaf ? [column] : column.parts.flatMap(leavesOf);
}

function describe(element: SchemaElement): string {
  const kind = annotationOf(element);
  if (kind === 'DECIMAL') return `a DECIMAL of ${element.precision} digits`;
  return element.type ? `of type ${element.type} (${kind})` : `a group of the kind ${kind || 'without fields'}`;
}

function isRepeated({ element }: SchemaTree): boolean {
  return element.repetition_type === 'REPEATED';
}

class SchemaReader {
  private leafCount = 0;

  constructor(private readonly decoderOf: (element: SchemaElement, leaf: number) => ParquetDecoder | undefined) {}

  /** `name` is for messages. A repeated field that is in no list or map is a list of its own. */
  field(tree: SchemaTree, name: string, outer: Levels): ParquetColumn {
    checkNestingDepth(tree.path.length / 2);
    if (isRepeated(tree)) return this.list(tree, name, outer, annotationOf(tree.element) === 'MAP_KEY_VALUE');
    return this.value(tree, name, {
      ...outer,
      defined: outer.defined + Number(tree.element.repetition_type !== 'REQUIRED'),
    });
  }

  /** The field's type, whatever its own repetition. */
  private value(tree: SchemaTree, name: string, levels: Levels): ParquetColumn {
    const { element, children } = tree;
    const kind = annotationOf(element);
    if (children.length === 0) {
      const leaf = element.type ? this.leafCount++ : this.leafCount;
      const decoder = this.decoderOf(element, leaf);
      const unsupported = decoder ? undefined : describe(element);
      const isBlank = !decoder || kind === 'NULL';
      return {
        ...levels,
        name,
        element,
        leaf,
        isLeaf: decoder !== undefined,
        parts: [],
        type: decoder?.type ?? VARCHAR,
        isBlank,
        unsupported,
      };
    }
    const [only] = children;
    if (children.length === 1 && isRepeated(only) && /^(LIST|MAP)/.test(kind))
      return this.list(only, name, levels, kind !== 'LIST');
    const names = columnNames(children.map((child) => child.element.name));
    const parts = children.map((child, position) => this.field(child, `${name}.${names[position]}`, levels));
    const type = structOf(parts.map((part, position) => ({ name: names[position], type: part.type })));
    return this.group(element, name, levels, type, parts, kind === 'VARIANT' ? describe(element) : undefined);
  }

  /** In older files the repeated field is itself the element. As in DuckDB, a group of one field never is. */
  private list(repeated: SchemaTree, name: string, levels: Levels, isMap: boolean): ParquetColumn {
    checkNestingDepth(levels.depth);
    const inner = { depth: levels.depth + 1, placed: levels.defined + 1, defined: levels.defined + 1 };
    const { children } = repeated;
    const part = children.length === 1 ? this.field(children[0], name, inner) : this.value(repeated, name, inner);
    const [key, value] = part.parts;
    const type = isMap && children.length === 2 && !part.unsupported ? mapOf(key.type, value.type) : listOf(part.type);
    return this.group(repeated.element, name, levels, type, [part]);
  }

  /** A group cannot be read if one of its parts cannot. */
  private group(
    element: SchemaElement,
    name: string,
    levels: Levels,
    type: SqlType,
    parts: ParquetColumn[],
    flaw?: string,
  ): ParquetColumn {
    const unsupported = flaw ?? parts.find((part) => part.unsupported)?.unsupported;
    const column = { ...levels, name, element, leaf: parts[0].leaf };
    return unsupported
      ? { ...column, type: VARCHAR, parts: [], isBlank: true, unsupported }
      : { ...column, type, parts };
  }
}

export function columnsOf(
  root: SchemaTree,
  decoderOf: (element: SchemaElement, leaf: number) => ParquetDecoder | undefined,
): ParquetColumn[] {
  const reader = new SchemaReader(decoderOf);
  return root.children.map((tree, position) =>
    reader.field(tree, tree.element.name || `column${position}`, TOP_LEVELS),
  );
}
