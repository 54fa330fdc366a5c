import type { Answer } from './remote.js';

/** What tells two versions of a file apart. It is empty if the server shows nothing of the kind. */
export function versionOf(answer: Answer): string {
  return answer.header('etag')?.replace(/^W\//, '') ?? answer.header('last-modified') ?? '';
}

/** Lengths and ranges then count the compressed bytes, which `fetch` does not give. */
export function isEncoded(answer: Answer): boolean {
  return (answer.header('content-encoding') ?? 'identity') !== 'identity';
}

export function lengthOf(answer: Answer): number | undefined {
  const text = answer.header('content-length') ?? '';
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

/** Where a part starts, and the size of the whole file, as far as `Content-Range` shows them. */
export function placeOf(answer: Answer): { readonly start?: number; readonly size?: number } {
  const [, start, size] =
    /^bytes (?:(\d+)-\d+|\*)\/(?:(\d{1,15})|\*)$/i.exec(answer.header('content-range') ?? '') ?? [];
  return { start: start ? Number(start) : undefined, size: size ? Number(size) : undefined };
}
