import { BIGINT, DATE } from '../../types/sql-type.js';
import { DatePart } from '../../wasm/generated.js';
import { castTo } from '../coercion.js';
import type { Invocation } from '../invocation.js';
import { always, callExpr, type FunctionGroup, type Overload } from './overload.js';

function addingDays(sign: 1 | -1): Overload {
  const run = (call: Invocation): void => {
    const { kernels, args, validity, count, out } = call;
    call.check(kernels.addDays(args[0].data, args[1].data, sign, validity, count, out));
  };
  return { parameters: ['DATE', 'INTEGER'], result: DATE, run, canFail: always };
}

function extracting(part: DatePart): Overload[] {
  const run = (call: Invocation): void => {
    const { kernels, args, count, out } = call;
    kernels.extractDatePart(part, args[0].data, call.writableValidity(), count, out);
    // Infinite dates are rare, and later kernels are faster without a bitmap.
    if (kernels.countBits(call.validity, count) === count) call.validity = 0;
  };
  return [
    { parameters: ['DATE'], result: BIGINT, run },
    { parameters: ['TIMESTAMP'], result: ([operand], name) => callExpr(name, BIGINT, [castTo(operand, DATE)]) },
  ];
}

export const DATE_FUNCTIONS: FunctionGroup = {
  '+': [
    addingDays(1),
    { parameters: ['INTEGER', 'DATE'], result: ([days, date], name) => callExpr(name, DATE, [date, days]) },
  ],
  '-': [
    addingDays(-1),
    {
      parameters: ['DATE', 'DATE'],
      result: BIGINT,
      run: ({ kernels, args, count, out }) => kernels.subtractDates(args[0].data, args[1].data, count, out),
    },
  ],
  year: extracting(DatePart.Year),
  month: extracting(DatePart.Month),
  day: extracting(DatePart.Day),
};
