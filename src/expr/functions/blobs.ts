import { BIGINT, BLOB, VARCHAR } from '../../types/sql-type.js';
import { bytesOfBlob } from '../../types/value.js';
import { StringViewLayout } from '../../wasm/generated.js';
import type { Invocation } from '../invocation.js';
import { onHost } from './on-host.js';
import { always, callExpr, type FunctionGroup } from './overload.js';
import { TEXT_BUILDING } from './text-building.js';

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

export const BLOB_FUNCTIONS: FunctionGroup = {
  '||': [{ parameters: ['BLOB', 'BLOB'], result: BLOB, run: TEXT_BUILDING['||'][0].run }],
  octet_length: [
    {
      parameters: ['BLOB'],
      result: BIGINT,
      run: ({ kernels, args, count, out }) => kernels.measureStrings(false, args[0].data, count, out),
    },
  ],
  encode: [{ parameters: ['VARCHAR'], result: BLOB, run: relabel }],
  decode: [{ parameters: ['BLOB'], result: VARCHAR, run: decode, canFail: always }],
  hex: [
    onHost(['BLOB'], VARCHAR, hex),
    { parameters: ['VARCHAR'], result: (args, name) => callExpr(name, VARCHAR, [callExpr('encode', BLOB, args)]) },
  ],
};
