import type { Steps } from '../../types/steps.js';
import type { Expander, Span } from './expander.js';

export interface Codec {
  /** Fetches the library that it needs. Gives nothing once that is there. */
  load?(): Promise<void> | undefined;
  /** The most that the input can expand to, as far as its length and its headers tell. */
  mostBytes(input: Span, expander: Expander): number;
  /** Appends the content to the expander's output. */
  expand(input: Span, expander: Expander): Steps;
}
