// Under KERNELS=checked: every database that a test opens has the checked kernels, and its guards are read as it closes.
import { vi } from 'vitest';

vi.mock('../../src/platform/node.js', async (importOriginal) => {
  const node = await importOriginal();
  const kernels = (await import('./kernels.js')).checkedKernels();
  const nodePlatform = (assets) => {
    const platform = node.nodePlatform(assets);
    return {
      ...platform,
      compileKernels: async (location) => (location ? platform.compileKernels(location) : kernels),
    };
  };
  return { ...node, nodePlatform };
});

vi.mock('../../src/wasm/create-heap.js', async (importOriginal) => {
  const heaps = await importOriginal();
  const retireHeap = (heap) => {
    const { verifyHeap, isHeapDamaged } = heap.kernels;
    const wasDamaged = isHeapDamaged();
    verifyHeap();
    if (!wasDamaged && isHeapDamaged()) throw new Error('a guard was overwritten');
    heaps.retireHeap(heap);
  };
  return { ...heaps, retireHeap };
});
