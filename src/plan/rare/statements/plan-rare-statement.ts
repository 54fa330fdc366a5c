import type { Statement } from '../../../sql/ast.js';
import type { Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import type { RareStatement } from '../../rare.js';
import { planAlter } from './plan-alter.js';
import { planComment } from './plan-comment.js';
import { planDropMacro } from './plan-definition.js';
import { planCreateMacro } from './plan-macro.js';
import { planMerge } from './plan-merge.js';
import { planCreateSequence, planDropSequence, planOwnSequence } from './plan-sequence.js';
import { planCreateType, planDropType } from './plan-type.js';

export function planDropDefinition(context: PlanContext, statement: Statement & { kind: 'drop' }): Plan {
  const { object } = statement;
  const plan = object === 'type' ? planDropType : object === 'sequence' ? planDropSequence : planDropMacro;
  return plan(context, statement);
}

export function planRareStatement(context: PlanContext, statement: RareStatement): Plan | undefined {
  switch (statement.kind) {
    case 'alter':
      return planAlter(context, statement);
    case 'merge':
      return planMerge(context, statement);
    case 'comment':
      return planComment(context, statement);
    case 'createMacro':
      return planCreateMacro(context, statement);
    case 'createType':
      return planCreateType(context, statement);
    case 'createSequence':
      return planCreateSequence(context, statement);
    case 'ownSequence':
      return planOwnSequence(context, statement);
  }
}
