import { NAVIGATIONS } from './navigation.js';
import { RANKINGS } from './ranking.js';
import type { WindowFunction } from './window-function.js';

export const WINDOW_FUNCTIONS: readonly WindowFunction[] = [...RANKINGS, ...NAVIGATIONS];
