import { type Expr, isRowIndependent } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { MorselError } from '../../types/errors.js';
import { NULL_TYPE } from '../../types/sql-type.js';
import { sessionZone } from '../../types/time-zone.js';
import { Shortage } from '../../wasm/memory-errors.js';
import { FlatVector } from '../../wasm/vector.js';
import { always, internalScalar, type ScalarFunction } from '../scalar/scalar-function.js';
import { DOORBELLS, FUNCTION_HOSTS, type FunctionHost, USER_CALL } from './links.js';
import { type CallRequest, Mailbox } from './mailbox.js';

/** A worker makes one call at a time. */
let mailbox: Mailbox | undefined;

export function requestOf({ expr, args, count, validity, scratch }: Invocation): CallRequest {
  const varying = expr.args.flatMap((arg, position) => (isRowIndependent(arg) ? [] : position));
  return {
    definition: (expr as Expr & { definition: number }).definition,
    count,
    args: args.map((arg) => [arg.data, arg.validity]),
    validity,
    varying: varying.length === 1 ? varying[0] : -1,
    zone: sessionZone().name,
    arena: scratch.createArena(),
  };
}

function askCallingThread(call: Invocation, ring: (buffer: SharedArrayBuffer) => void): void {
  mailbox ??= new Mailbox();
  const reply = mailbox.ask(requestOf(call), ring);
  if ('result' in reply) call.give(new FlatVector(call.type, ...reply.result));
  else throw reply.isShortage ? new Shortage(reply.message) : new MorselError(reply.code, reply.message);
}

function run(call: Invocation): void {
  const { heap } = call.scratch;
  const ring = DOORBELLS.get(heap);
  if (ring) askCallingThread(call, ring);
  else (FUNCTION_HOSTS.get(heap) as FunctionHost).run(call);
}

export const USER_CALLS: ScalarFunction = internalScalar(USER_CALL, [
  { parameters: [], isVariadic: true, result: NULL_TYPE, run, canFail: always },
]);
