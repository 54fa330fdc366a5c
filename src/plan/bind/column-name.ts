import type { Expression, Name, Ordering, SelectItem } from '../../sql/ast.js';
import { declaredTypeText } from '../../sql/parse-type.js';
import { quoteName } from '../../types/nested-text.js';

export function spellDirection({ descending, nullsFirst }: Omit<Ordering, 'expression'>): string {
  const direction = descending === undefined ? '' : descending ? ' DESC' : ' ASC';
  return nullsFirst === undefined ? direction : `${direction} NULLS ${nullsFirst ? 'FIRST' : 'LAST'}`;
}

/** DuckDB's spelling of the everyday forms. For the others it gives nothing. */
export function spell(node: Expression, quote: (name: string) => string = quoteName): string | undefined {
  const spellName = ({ text }: Name): string => quote(text);
  const spellAll = (nodes: readonly Expression[], join: (parts: string[]) => string): string | undefined => {
    const parts = nodes.map((part) => spell(part, quote));
    return parts.every((part) => part !== undefined) ? join(parts) : undefined;
  };
  switch (node.kind) {
    case 'null':
      return 'NULL';
    case 'boolean':
      return String(node.value);
    case 'number':
      return node.text;
    case 'string':
      return `'${node.value.replaceAll("'", "''")}'`;
    case 'parameter':
      return `$${node.index + 1}`;
    case 'column':
      return node.table ? `${spellName(node.table)}.${spellName(node.name)}` : spellName(node.name);
    case 'operator':
      if (node.args.length > 2) return undefined;
      return spellAll(node.args, (args) =>
        args.length === 1
          ? `(${node.name}(${args[0]}))`
          : `(${args.join(` ${node.name === 'LIKE' ? '~~' : node.name} `)})`,
      );
    case 'compare':
      return spellAll(
        [node.left, node.right],
        (args) => `(${args.join(` ${node.operator === '<>' ? '!=' : node.operator} `)})`,
      );
    case 'and':
    case 'or':
      return spellAll(node.args, (args) => `(${args.join(` ${node.kind.toUpperCase()} `)})`);
    case 'isNull':
      return spellAll([node.operand], ([operand]) => `(${operand} IS NULL)`);
    case 'not':
      return node.operand.kind === 'isNull'
        ? spellAll([node.operand.operand], ([operand]) => `(${operand} IS NOT NULL)`)
        : spellAll([node.operand], ([operand]) => `(NOT ${operand})`);
    case 'between':
      return spellAll(
        [node.operand, node.low, node.high],
        ([operand, low, high]) => `(${operand} BETWEEN ${low} AND ${high})`,
      );
    case 'inList':
      return spellAll([node.operand, ...node.list], ([operand, ...list]) => `(${operand} IN (${list.join(', ')}))`);
    case 'cast':
      return spellAll(
        [node.operand],
        ([operand]) =>
          `${node.orNull ? 'TRY_' : ''}CAST(${operand} AS ${declaredTypeText(node.type).replace(/,(?=\d)/, ', ')})`,
      );
    case 'field':
      return spellAll([node.operand], ([operand]) => `(${operand}).${spellName(node.name)}`);
    case 'named':
      return spellAll([node.operand], ([operand]) => `${spellName(node.name)} := ${operand}`);
    case 'call': {
      if (node.name === 'array_extract') return spellAll(node.args, ([operand, index]) => `${operand}[${index}]`);
      if (node.name === 'with collation')
        return spellAll(node.args, ([text, name]) => `${text} COLLATE ${name.slice(1, -1)}`);
      const { name, args, distinct, filter, orderBy = [] } = node;
      const isStar = name === 'count' && args.length === 0;
      const shown = isStar ? 'count_star' : name === 'coalesce' ? 'COALESCE' : name.replace('percentile', 'quantile');
      return spellAll(
        [...args, ...orderBy.map(({ expression }) => expression), ...(filter ? [filter] : [])],
        (parts) => {
          const keys = orderBy.map((key, index) => parts[args.length + index] + spellDirection(key));
          const inside = `${parts.slice(0, args.length).join(', ')}${keys.length > 0 ? ` ORDER BY ${keys.join(', ')}` : ''}`;
          return `${shown}(${distinct ? 'DISTINCT ' : ''}${inside})${filter ? ` FILTER (WHERE ${parts.at(-1)})` : ''}`;
        },
      );
    }
    default:
      return undefined;
  }
}

/** The name of a result column that is not just a column of the `FROM` clause. */
export function columnNameOf({ alias, expression, text }: SelectItem & { kind: 'expression' }): string {
  return alias?.text ?? spell(expression) ?? text;
}
