import { Pending } from '../plan/pending.js';

type GuestRules = typeof import('./guest-rules.js');

let loaded: GuestRules | undefined;

export async function loadGuestRules(): Promise<void> {
  loaded ??= await import('./guest-rules.js');
}

/** The planning of a connection's statement asks first, so all that follows it finds them there. */
export function guestRules(): GuestRules {
  if (!loaded) throw new Pending({ kind: 'guest rules' });
  return loaded;
}
