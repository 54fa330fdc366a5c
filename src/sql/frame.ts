/** `preceding` and `following` without an offset are `UNBOUNDED`. */
export interface FrameBound<Offset = unknown> {
  readonly side: 'preceding' | 'current' | 'following';
  readonly offset?: Offset;
}

export interface Frame<Offset = unknown> {
  readonly unit: 'ROWS' | 'RANGE' | 'GROUPS';
  readonly start: FrameBound<Offset>;
  readonly end: FrameBound<Offset>;
  readonly exclude?: 'CURRENT ROW' | 'GROUP' | 'TIES';
}
