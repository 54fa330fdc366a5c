import { Physical } from './physical';

/** A flat vector, for the kernels that take several columns in one call. */
@unmanaged
export class ColumnValues {
  physical: Physical;
  data: usize;
  validity: usize;
}

export function columnAt(columns: usize, position: u32): ColumnValues {
  return changetype<ColumnValues>(columns + position * offsetof<ColumnValues>());
}
