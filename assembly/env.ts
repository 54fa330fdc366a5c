// What kernels ask of the host. This file's name is that of the imported module.

/** Writes a page of a time zone's offsets, as time/zone.ts lays it out. Gives false if the name is no zone. */
export declare function writeZonePage(name: usize, nameLength: u32, page: i32, out: usize): bool;
