// Casts and subscripts of JSON are called by no name, but their code comes with the library all the same. The planner
// asks for that when it meets the type.

import { MorselError } from '../../types/errors.js';
import type { Conversion } from '../conversion.js';
import type { Invocation } from '../invocation.js';
import { TEXT_TO_JSON } from './check.js';

export interface JsonRoutines {
  readonly castFromJson: Conversion['run'];
  readonly castToJson: Conversion['run'];
  readonly castToJsonList: Conversion['run'];
  subscript(call: Invocation): void;
}

let installed: JsonRoutines | undefined;

export function installJsonRoutines(routines: JsonRoutines): void {
  installed = routines;
}

export function jsonRoutines(): JsonRoutines {
  if (!installed) throw new MorselError('INTERNAL', 'JSON was used before the library had loaded');
  return installed;
}

export const FROM_JSON: Conversion = {
  canFail: () => true,
  canLose: () => false,
  run: (...args) => jsonRoutines().castFromJson(...args),
};

export const TO_JSON: Conversion = {
  canFail: () => false,
  canLose: () => false,
  run: (...args) => jsonRoutines().castToJson(...args),
};

/** A list of JSON is printed as a JSON array, and so is read as one. */
export const TEXT_TO_JSON_LIST: Conversion = {
  ...TEXT_TO_JSON,
  failure: 'it is no JSON array',
  run: (...args) => jsonRoutines().castToJsonList(...args),
};
