import type { ResultConsumer } from '../../pipeline/caller.js';
import { type Column, physicalOf, sameType } from '../../types/sql-type.js';
import type { Heap } from '../../wasm/heap.js';
import type { Output } from '../output.js';

/** Passes a result on to an output, and keeps 64 bits by which to know it again. */
export class ResultDigest implements Output {
  private columns: readonly Column[] = [];
  private digest = 0n;

  constructor(
    private output: Output | undefined,
    private readonly isOrdered: boolean,
  ) {}

  open(heap: Heap, columns: readonly Column[]): ResultConsumer {
    const consumer = (this.output as Output).open(heap, columns);
    this.columns = columns;
    this.digest = 0n;
    return {
      append: (chunk, scratch): void => {
        const { kernels } = heap;
        const digests = scratch.allocateZeroed(chunk.rowCount * 8);
        for (const column of chunk.columns) {
          const { type, data, validity } = column.flat();
          kernels.digestValues(physicalOf(type), data, validity, chunk.rowCount, digests);
        }
        this.digest = kernels.sumDigests(this.digest, digests, chunk.rowCount, this.isOrdered);
        consumer.append(chunk, scratch);
      },
    };
  }

  rewind(): void {
    this.output?.rewind?.();
  }

  /** Lets go of the result, which is complete. */
  seal(): void {
    this.output = undefined;
  }

  equals({ columns, digest }: ResultDigest): boolean {
    const isSame = ({ name, type }: Column, position: number): boolean =>
      name === columns[position].name && sameType(type, columns[position].type);
    return digest === this.digest && columns.length === this.columns.length && this.columns.every(isSame);
  }
}
