// scripts/servers.js provides these modules, once the kernels are compiled.

declare module 'morseldb:inlined-assets' {
  const assets: import('./platform/node.js').InlinedAssets;
  export default assets;
}

declare module 'morseldb:compiled-kernels' {
  const kernels: WebAssembly.Module;
  export default kernels;
}
