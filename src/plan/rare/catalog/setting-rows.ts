import { settingNamed } from '../../../pipeline/settings.js';
import { BIGINT, BOOLEAN, type SqlType, VARCHAR } from '../../../types/sql-type.js';
import { OPTIONAL_PASSES } from '../../passes/passes.js';
import type { PlanContext } from '../../plan-context.js';

export interface ListedSetting {
  readonly name: string;
  readonly value: string | number | boolean;
  readonly type: SqlType;
}

/** DuckDB writes these names otherwise. */
const SHOWN_NAMES: Readonly<Record<string, string>> = { timezone: 'TimeZone', calendar: 'Calendar' };

/** All that `SET` can change, by name. */
export function settingsOf({ request }: PlanContext): ListedSetting[] {
  const { disabled_passes: disabled, search_path: path, ...settings } = request.settings;
  const passes = OPTIONAL_PASSES.map((name) => [name, !disabled.includes(name)] as const);
  return [...Object.entries({ ...settings, search_path: path.join(','), schema: path[0] ?? 'main' }), ...passes]
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([name, value]) => ({
      name: SHOWN_NAMES[name] ?? name,
      value: /^default_(null_)?order$/.test(name) ? String(value).toUpperCase() : value,
      type: typeof value === 'string' ? VARCHAR : typeof value === 'number' ? BIGINT : BOOLEAN,
    }));
}

export function findSetting(context: PlanContext, name: string): ListedSetting | undefined {
  return settingsOf(context).find((setting) => setting.name.toLowerCase() === settingNamed(name));
}
