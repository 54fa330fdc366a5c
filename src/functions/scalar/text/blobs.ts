import { StringViewLayout } from '../../../bindings/generated.js';
import { callExpr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { BIGINT, BLOB, VARCHAR } from '../../../types/sql-type.js';
import { bytesOfBlob } from '../../../types/value.js';
import { doc } from '../../entry.js';
import { onHost } from '../on-host.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, scalar } from '../scalar-function.js';
import { inRadix } from './rare-text.js';

function relabel({ kernels, args, count, out }: Invocation): void {
  kernels.copyBytes(out, args[0].data, count * StringViewLayout.byteLength);
}

function decode(call: Invocation): void {
  const { kernels, args, validity, count } = call;
  call.check(kernels.findMalformedString(args[0].data, validity, count), 'the bytes are not UTF-8');
  relabel(call);
}

function hex(blob: string): string {
  return Array.from(bytesOfBlob(blob), (byte) => byte.toString(16).padStart(2, '0'))
    .join('')
    .toUpperCase();
}

export const BLOB_FUNCTIONS: readonly ScalarFunction[] = [
  scalar('octet_length', doc('The bytes of a BLOB.', "octet_length(encode('é'))"), [
    {
      parameters: ['BLOB'],
      result: BIGINT,
      run: ({ kernels, args, count, out }) => kernels.measureStrings(false, args[0].data, count, out),
    },
  ]),
  scalar('encode', doc('Its UTF-8, as a BLOB.', "encode('é')::VARCHAR"), [
    { parameters: ['VARCHAR'], result: BLOB, run: relabel },
  ]),
  scalar('decode', doc('The text of a BLOB, which must be UTF-8.', "decode('\\xC3\\xA9'::BLOB)"), [
    { parameters: ['BLOB'], result: VARCHAR, run: decode, canFail: always },
  ]),
  scalar('hex', doc('The bytes of a BLOB or a text, or the 64 or 128 bits of an integer, in base 16.', 'hex(255)'), [
    onHost(['BLOB'], VARCHAR, hex),
    { parameters: ['VARCHAR'], result: (args, name) => callExpr(name, VARCHAR, [callExpr('encode', BLOB, args)]) },
    onHost(['BIGINT'], VARCHAR, inRadix(16)),
    onHost(['HUGEINT'], VARCHAR, inRadix(16, 128)),
  ]),
];
