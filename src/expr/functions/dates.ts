import { BIGINT, DATE } from '../../types/sql-type.js';
import type { Invocation } from '../invocation.js';
import { always, callExpr, type FunctionGroup, type Overload } from './overload.js';

function addingDays(sign: 1 | -1): Overload {
  const run = (call: Invocation): void => {
    const { kernels, args, validity, count, out } = call;
    call.check(kernels.addDays(args[0].data, args[1].data, sign, validity, count, out));
  };
  return { parameters: ['DATE', 'INTEGER'], result: DATE, run, canFail: always };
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
};
