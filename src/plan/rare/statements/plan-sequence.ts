import type { Name, Statement } from '../../../sql/ast.js';
import { nameInText } from '../../../sql/parse-name.js';
import { nodesOf } from '../../../sql/rewrite-tree.js';
import { CounterBlock } from '../../../storage/counter-block.js';
import { definitionKey, type Sequence } from '../../../storage/definition.js';
import { partsOf } from '../../../storage/names.js';
import type { TableSchema } from '../../../storage/schema.js';
import { NOTHING, type Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import { droppingTables } from '../../statements/drop-tables.js';
import { planDefine } from './plan-definition.js';

/** The tables whose defaults draw from the sequence. */
function usersOf(context: PlanContext, sequence: Sequence): TableSchema[] {
  const uses = ({ name, columns }: TableSchema): boolean =>
    context.within(partsOf(name).schema, () =>
      nodesOf(columns.map((column) => column.default)).some((node) => {
        const [text] = node.kind === 'call' && /^(next|curr)val$/.test(node.name) ? node.args : [];
        return text?.kind === 'string' && context.findDefinition('sequence', nameInText(text.value)) === sequence;
      }),
    );
  return context.catalog.tables.map(({ schema }) => schema).filter(uses);
}

function refuseUsed(context: PlanContext, sequence: Sequence, { at }: Name): void {
  const [user] = usersOf(context, sequence);
  if (user) throw context.error('BINDER', `A default of table "${user.name}" uses sequence "${sequence.name}"`, at);
}

export function planCreateSequence(context: PlanContext, statement: Statement & { kind: 'createSequence' }): Plan {
  const { options } = statement;
  return planDefine(context, 'sequence', statement, (name) => {
    const old = context.catalog.findDefinition(definitionKey('sequence', name));
    if (old?.kind === 'sequence') refuseUsed(context, old, statement.name);
    return { kind: 'sequence', name, options, counter: new CounterBlock(options) };
  });
}

/** As in DuckDB, `CASCADE` drops the tables that use it. */
export function planDropSequence(
  context: PlanContext,
  { name, ifExists, cascades }: Statement & { kind: 'drop' },
): Plan {
  if (ifExists && !context.findDefinition('sequence', name)) return NOTHING;
  const sequence = context.definition('sequence', name);
  if (!cascades) refuseUsed(context, sequence, name);
  const { tables, definitions = [] } = droppingTables(context, usersOf(context, sequence), name.at);
  return { kind: 'catalog', tables, definitions: [...definitions, [definitionKey('sequence', sequence.name)]] };
}

export function planOwnSequence(
  context: PlanContext,
  { name, ifExists, table }: Statement & { kind: 'ownSequence' },
): Plan {
  if (ifExists && !context.findDefinition('sequence', name)) return NOTHING;
  const sequence = context.definition('sequence', name);
  const owner = context.table(table).schema.id;
  if ((sequence.owner ?? owner) !== owner)
    throw context.error('BINDER', `Another table owns sequence "${sequence.name}"`, name.at);
  return { kind: 'catalog', definitions: [[definitionKey('sequence', sequence.name), { ...sequence, owner }]] };
}
