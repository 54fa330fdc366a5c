// The part that a page and the worker of its database's file both load.

export { openOpfsDisk } from '../platform/opfs-disk.js';
export { serve } from '../platform/opfs-service.js';
