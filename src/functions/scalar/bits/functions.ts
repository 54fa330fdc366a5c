import { MAX_BUILT_BYTES } from '../../../bindings/generated.js';
import { BIT, INTEGER } from '../../../types/sql-type.js';
import { blobOfBytes, bytesOfBlob } from '../../../types/value.js';
import { doc } from '../../entry.js';
import { failingOnHost, onHost, refuse } from '../on-host.js';
import { internalScalar, type ScalarFunction, scalar } from '../scalar-function.js';
import { BIT_OPERATIONS } from './operators.js';

/**
 * This internal function folds a list of BITs, which must not be empty, by the operation that its second argument
 * names.
 */
export const FOLD_BITS = 'fold bits';
/** The arguments of this internal function are a list of HUGEINTs, their least and their greatest. */
export const MARK_BITS = 'mark bits';

function checkedLength(length: number): number {
  return length <= MAX_BUILT_BYTES ? length : refuse(`a BIT can be made at most ${MAX_BUILT_BYTES} long`);
}

function extended(bits: string, length: number): string {
  if (!/^[01]+$/.test(bits)) refuse('the text is not binary digits');
  return length < bits.length
    ? refuse('the length is less than that of the bits')
    : bits.padStart(checkedLength(length), '0');
}

function bitAt(bits: string, index: number): number {
  return Number(bits[index] ?? refuse('the index is out of range'));
}

function withBit(bits: string, index: number, bit: number): string {
  if (bit !== 0 && bit !== 1) refuse('a bit must be 0 or 1');
  return bitAt(bits, index) === bit ? bits : bits.slice(0, index) + bit + bits.slice(index + 1);
}

function marked(values: readonly bigint[], least: bigint, greatest: bigint): string {
  if (greatest < least) refuse('the greatest is less than the least');
  const digits = bytesOfBlob('0'.repeat(checkedLength(Number(greatest - least) + 1)));
  for (const value of values) {
    if (value < least || value > greatest) refuse(`${value} is outside the range`);
    digits[Number(value - least)] |= 1;
  }
  return blobOfBytes(digits);
}

export const BIT_FUNCTIONS: readonly ScalarFunction[] = [
  scalar('bitstring', doc('A BIT of a length, with zeros before the given digits.', "bitstring('101', 6)"), [
    failingOnHost(['VARCHAR', 'INTEGER'], BIT, extended),
    failingOnHost(['BIT', 'INTEGER'], BIT, extended),
  ]),
  scalar('get_bit', doc('The bit at an index, from 0 on the left.', "get_bit('0110'::BIT, 1)"), [
    failingOnHost(['BIT', 'INTEGER'], INTEGER, bitAt),
  ]),
  scalar('set_bit', doc('With 0 or 1 at such an index.', "set_bit('0110'::BIT, 0, 1)"), [
    failingOnHost(['BIT', 'INTEGER', 'INTEGER'], BIT, withBit),
  ]),
  scalar(
    'bit_position',
    doc('Where the first occurs in the second, from 1, or 0.', "bit_position('11'::BIT, '0110'::BIT)"),
    [onHost(['BIT', 'BIT'], INTEGER, (piece: string, bits: string) => bits.indexOf(piece) + 1)],
  ),
  internalScalar(FOLD_BITS, [
    failingOnHost(['LIST', 'VARCHAR'], BIT, (list: string[], operation: keyof typeof BIT_OPERATIONS) =>
      list.reduce(BIT_OPERATIONS[operation]),
    ),
  ]),
  internalScalar(MARK_BITS, [failingOnHost(['LIST', 'HUGEINT', 'HUGEINT'], BIT, marked)]),
];
