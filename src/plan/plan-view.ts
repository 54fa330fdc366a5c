import type { Statement } from '../sql/ast.js';
import { didYouMean } from '../types/nearest-match.js';
import { bindQuery } from './bind/bind-query.js';
import type { Plan } from './plan.js';
import type { PlanContext } from './plan-context.js';

export function planCreateView(context: PlanContext, statement: Statement & { kind: 'createView' }): Plan {
  const { query, files, ifNotExists, orReplace } = statement;
  const { text: name, at } = statement.name;
  const { manifest } = context.request;
  if (ifNotExists && manifest.hasName(name)) return { kind: 'nothing' };
  context.refuseTable(statement.name);
  if (manifest.findView(name) && !orReplace) throw context.error('BINDER', `View "${name}" already exists`, at);
  const columns = statement.columns.map(({ text }) => text);
  const width = bindQuery(context, query).columns.length;
  if (columns.length > width)
    throw context.error('BINDER', `"${name}" has ${width} columns, but ${columns.length} are named`, at);
  return { kind: 'view', name, view: { name, columns, query, files } };
}

export function planDropView(context: PlanContext, { name, ifExists }: Statement & { kind: 'drop' }): Plan {
  const { manifest } = context.request;
  context.refuseTable(name);
  if (manifest.findView(name.text)) return { kind: 'view', name: name.text };
  if (ifExists) return { kind: 'nothing' };
  const names = Array.from(manifest.views.values(), (view) => view.name);
  throw context.error('BINDER', `Unknown view "${name.text}".${didYouMean(name.text, names)}`, name.at);
}
