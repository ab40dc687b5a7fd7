import { createRequire } from 'node:module';
import type { IKoffiLib } from 'koffi';

/** A C library of this machine. It throws if that, or the optional package koffi, is missing. */
export function systemLibrary(name: string): IKoffiLib {
  // The package's own entry also loads its installer, with TLS, which would cost each process megabytes.
  const binding = `koffi/build/koffi/${process.platform}_${process.arch}/koffi.node`;
  return (createRequire(import.meta.url)(binding) as typeof import('koffi')).load(name);
}
