/** The module with an empty custom section at its end, whose name the engine can look for. The name is short ASCII. */
export function marked(wasm, name) {
  return Buffer.concat([wasm, Buffer.from([0, name.length + 1, name.length]), Buffer.from(name)]);
}
