import type { FunctionEntry } from '../catalog.js';
import type { ScalarFunction } from '../scalar/scalar-function.js';
import { JSON_AGGREGATES } from './aggregates.js';
import { JSON_CREATION } from './creation.js';
import { JSON_EDITING } from './editing.js';
import { JSON_EXTRACTION } from './extraction.js';
import { JSON_MERGING } from './merging.js';
import { JSON_STRUCTURES } from './structure.js';
import { JSON_TREES } from './tree.js';

export const JSON_FUNCTIONS: readonly ScalarFunction[] = [
  ...JSON_EXTRACTION,
  ...JSON_CREATION,
  ...JSON_STRUCTURES,
  ...JSON_MERGING,
  ...JSON_EDITING,
];

export const JSON_LIBRARY: readonly FunctionEntry[] = [...JSON_FUNCTIONS, ...JSON_AGGREGATES, ...JSON_TREES];
