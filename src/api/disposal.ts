/// <reference lib="esnext.disposable" preserve="true" />

/**
 * Lets `using` and `await using` end the objects of a class. A host without the symbols gets the ones that compilers
 * use there.
 */
export function disposeBy<Owner extends Disposable & AsyncDisposable>(
  prototype: Owner,
  end: (owner: Owner) => Promise<void> | void,
): void {
  const define = (name: 'dispose' | 'asyncDispose', value: (this: Owner) => unknown): void => {
    // A compiler that ran before Node had the symbol may have chosen either.
    for (const key of [Symbol.for(`Symbol.${name}`), Symbol[name]])
      if (key) Object.defineProperty(prototype, key, { value, writable: true, configurable: true });
  };
  define('dispose', function () {
    void end(this);
  });
  define('asyncDispose', async function () {
    await end(this);
  });
}
