import { describe, expect, test } from 'vitest';
import { compileExpr, compilePredicate, evaluateConstant } from '../../src/evaluation/evaluate.js';
import { castTo } from '../../src/expr/coercion.js';
import { caseWhen, compare, conjunction, inList } from '../../src/expr/conditions.js';
import { columnExpr, constantExpr, parameterExpr } from '../../src/expr/expr.js';
import { numberLiteral } from '../../src/expr/literals.js';
import { call } from '../../src/functions/scalar/call.js';
import { DATE, decimal, INTEGER, TINYINT, VARCHAR } from '../../src/types/sql-type.js';
import { Chunk } from '../../src/wasm/chunk.js';
import { vectorOf } from '../../src/wasm/values.js';
import { chunkOf, evaluate, heap, valuesOf, withContext } from './harness.js';

const a = columnExpr(0, INTEGER);
const b = columnExpr(1, INTEGER);
const number = (value) => numberLiteral(String(value));
const text = (value) => constantExpr(value, VARCHAR);
const sequence = (count) => Array.from({ length: count }, (_, row) => row);
const rowsOf = ({ indices, count }) => sequence(count).map((index) => heap.get(indices + index * 4));

/** Notes how many rows each read asks for. */
function watched(vector, count, reads) {
  return {
    type: vector.type,
    select: (selection) => watched(vector.select(selection), selection.count, reads),
    flat() {
      reads.push(count);
      return vector.flat();
    },
  };
}

function withWatchedChunk(use) {
  withContext((context, scratch) => {
    const reads = [];
    const values = vectorOf(scratch, INTEGER, sequence(100));
    use(new Chunk([values, watched(values, 100, reads)], 100), reads, context, scratch);
  });
}

describe('reads only what it needs', () => {
  test('a bare column is handed on', () => {
    withWatchedChunk((chunk, reads, context, scratch) => {
      expect(compileExpr(b, context)(chunk, scratch)).toBe(chunk.columns[1]);
      expect(reads).toEqual([]);
    });
  });

  test('a conjunct sees the rows that passed the earlier ones', () => {
    withWatchedChunk((chunk, reads, context, scratch) => {
      const filter = (least) =>
        compilePredicate([compare('>=', a, number(least)), compare('<>', b, number(98))], context);
      expect(rowsOf(filter(96)(chunk, scratch))).toEqual([96, 97, 99]);
      expect(filter(100)(chunk, scratch).count).toBe(0);
      expect(reads).toEqual([4]);
    });
  });

  test.each([
    ['a branch that few rows take reads only those', 5, [5, 5]],
    ['a branch that many rows take reads all, which is faster', 50, [100, 100]],
  ])('%s', (_, taking, expected) => {
    withWatchedChunk((chunk, reads, context, scratch) => {
      const isSmall = compare('<', a, number(taking));
      compileExpr(caseWhen([{ when: isSmall, result: b }], a), context)(chunk, scratch);
      compileExpr(conjunction('and', [isSmall, compare('>', b, a)]), context)(chunk, scratch);
      compileExpr(call('coalesce', [a, b]), context)(chunk, scratch);
      expect(reads).toEqual(expected);
    });
  });

  test('a branch that has failed in a row which does not take it reads only its own rows from then on', () => {
    withWatchedChunk((chunk, reads, context, scratch) => {
      const quotient = caseWhen([{ when: compare('>', a, number(0)), result: call('//', [a, b]) }]);
      const evaluator = compileExpr(quotient, context);
      for (const _ of [1, 2]) expect(valuesOf(evaluator(chunk, scratch), 100)).toEqual([null, ...Array(99).fill(1)]);
      expect(reads).toEqual([100, 99, 99]);
    });
  });
});

test('a predicate that every row passes gives no selection, and NULL does not pass', () => {
  withContext((context, scratch) => {
    const predicate = compilePredicate([compare('>', a, number(0))], context);
    expect(predicate(chunkOf(scratch, [INTEGER], [[1], [2]]), scratch)).toBeUndefined();
    expect(rowsOf(predicate(chunkOf(scratch, [INTEGER], [[null], [2], [0]]), scratch))).toEqual([1]);
  });
});

describe('row-independent parts', () => {
  test('take no memory until a row comes, and none for later chunks', () => {
    withContext(
      (context, scratch) => {
        scratch.allocate(100_000);
        scratch.reset();
        const before = heap.kernels.usedBytes();
        const evaluator = compileExpr(call('||', [parameterExpr(0, VARCHAR), text(' and then some')]), context);
        expect(heap.kernels.usedBytes()).toBe(before);
        for (const count of [1, 3, 2048]) {
          expect(valuesOf(evaluator(new Chunk([], count), scratch), count)).toEqual(
            Array(count).fill('all and then some'),
          );
          scratch.reset();
          scratch.allocateZeroed(100_000);
        }
        expect(evaluator(new Chunk([], 5), scratch)).toBe(evaluator(new Chunk([], 2048), scratch));
      },
      ['all'],
    );
  });

  test('a NULL stays NULL as chunks grow', () => {
    withContext(
      (context, scratch) => {
        const evaluator = compileExpr(parameterExpr(0, INTEGER), context);
        for (const count of [1, 2, 70])
          expect(valuesOf(evaluator(new Chunk([], count), scratch), count)).toEqual(Array(count).fill(null));
      },
      [null],
    );
  });

  test('evaluateConstant gives one row', () => {
    withContext(
      (context, scratch) => {
        const expr = call('+', [castTo(text('1970-01-11'), DATE), parameterExpr(0, INTEGER)]);
        expect(valuesOf(evaluateConstant(expr, context, scratch), 1)).toEqual([15]);
      },
      [5],
    );
  });
});

describe('errors', () => {
  const broken = call('//', [number(1), number(0)]);

  test('are not raised where no row goes', () => {
    const isNegative = compare('<', a, number(0));
    const guarded = [
      caseWhen([{ when: isNegative, result: broken }], a),
      conjunction('and', [isNegative, broken]),
      call('coalesce', [a, broken]),
    ];
    for (const expr of guarded) {
      expect(evaluate(expr, [INTEGER], [[0], [0]])).toEqual([0, 0]);
      expect(() => evaluate(expr, [INTEGER], [[0], [-1], [null]])).toThrow('Division by zero in 1 // 0');
    }
  });

  test('are not raised by what a NULL row holds', () => {
    const negated = call('-', [a, b]);
    expect(
      evaluate(
        call('//', [b, negated]),
        [INTEGER, INTEGER],
        [
          [null, 0],
          [3, 2],
        ],
      ),
    ).toEqual([null, 2]);
  });

  test('show the values', () => {
    const overflow = () =>
      evaluate(
        call('+', [a, b]),
        [INTEGER, INTEGER],
        [
          [1, 2],
          [2147483647, 5],
        ],
      );
    expect(overflow).toThrow('Overflow in 2147483647 + 5: the result is out of range for INTEGER');
    expect(() => evaluate(castTo(number('999.96'), decimal(4, 1)))).toThrow('Could not convert 999.96 to DECIMAL(4,1)');
    expect(() => evaluate(castTo(a, TINYINT), [INTEGER], [[1], [300]])).toThrow('Could not convert 300 to TINYINT');
    expect(() => evaluate(castTo(text("it's"), DATE))).toThrow("Could not convert 'it''s' to DATE");
  });
});

test('an IN list of 50,000 items', () => {
  const expr = inList(
    a,
    sequence(50_000).map((item) => number(item * 3)),
  );
  const values = sequence(2048).map((row) => row * 100);
  expect(
    evaluate(
      expr,
      [INTEGER],
      values.map((value) => [value]),
    ),
  ).toEqual(values.map((value) => Number(value % 3 === 0 && value < 150_000)));
});

test('LIKE ends on a pattern that makes backtracking exponential', () => {
  expect(evaluate(call('like', [text('a'.repeat(5000)), text(`${'%a'.repeat(200)}b`)]))).toEqual([0]);
});
