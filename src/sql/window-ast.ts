import type { Expression, Located, Name, Ordering } from './ast.js';

/** `preceding` and `following` without an offset are `UNBOUNDED`. */
export interface FrameBound<Offset = Expression> {
  readonly side: 'preceding' | 'current' | 'following';
  readonly offset?: Offset;
}

export interface Frame<Offset = Expression> {
  readonly unit: 'ROWS' | 'RANGE' | 'GROUPS';
  readonly start: FrameBound<Offset>;
  readonly end: FrameBound<Offset>;
  readonly exclude?: 'CURRENT ROW' | 'GROUP' | 'TIES';
}

export interface WindowDefinition extends Located {
  /** The window of the `WINDOW` clause that this one adds to. */
  base?: Name;
  partitionBy: Expression[];
  orderBy: Ordering[];
  frame?: Frame;
}

export interface NamedWindow {
  name: Name;
  definition: WindowDefinition;
}

export interface WindowExpression extends Located {
  kind: 'window';
  call: Expression & { kind: 'call' };
  over: WindowDefinition;
}
