// @ts-nocheck: tests have no annotations.

/** Replaces a method until the result is disposed of. No disk here fails a sync or writes short on request. */
export function swap(owner, method, replacement) {
  const real = owner[method];
  owner[method] = function (...args) {
    return replacement(real.bind(this), ...args);
  };
  return { [Symbol.dispose]: () => owner[method] = real };
}
