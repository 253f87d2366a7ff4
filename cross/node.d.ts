// The little of Node.js that wasm-run.js uses, for tsc.
declare const process: { argv: string[]; exitCode: number };

declare function require(name: string): unknown;

declare module "node:fs" {
  export function readFileSync(path: string): Uint8Array;
}

declare module "node:wasi" {
  export class WASI {
    constructor(options: { version: "preview1"; args: string[]; returnOnExit: boolean });
    wasiImport: WebAssembly.ModuleImports;
    start(instance: WebAssembly.Instance): number;
  }
}
