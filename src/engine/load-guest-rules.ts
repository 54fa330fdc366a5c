import { MorselError } from '../types/errors.js';

type GuestRules = typeof import('./guest-rules.js');

let loaded: GuestRules | undefined;

export async function loadGuestRules(): Promise<void> {
  loaded ??= await import('./guest-rules.js');
}

export function hasGuestRules(): boolean {
  return loaded !== undefined;
}

/**
 * Gives the rules, which must have loaded. Planning a connection's statement loads them, so whatever follows it finds
 * them there.
 */
export function guestRules(): GuestRules {
  if (!loaded) throw new MorselError('INTERNAL', 'A connection was used before its rules had loaded');
  return loaded;
}
