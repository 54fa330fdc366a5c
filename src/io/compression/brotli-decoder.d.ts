declare module '*/brotli/dec/decode.js' {
  /**
   * The decoder replaces `buffer` by a longer one where the content outgrows its length, and otherwise only calls
   * `write`.
   */
  export function BrotliDecompress(
    input: { read(target: Uint8Array, at: number, count: number): number },
    output: { buffer: { readonly length: number }; write(bytes: Uint8Array, count: number): void },
  ): void;
}
