// Turns what wasm-bindgen writes into the package's glue, less the loader and the long names that it has no use for.
import { createHash } from 'node:crypto';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './run.mjs';

const GLUE_MODULE = './plash_bg.js';
const IMPORT_SECTION = 2;
const HEADER_BYTES = 8;

/** @param {number} value
 * @returns {number[]} */
const leb128 = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...leb128(value >>> 7)]);

/** The same module, with new names for its imports, all of which are functions.
 * @param {Buffer} wasm
 * @param {(name: string) => string} rename */
function withImportsRenamed(wasm, rename) {
  let at = HEADER_BYTES;
  /** @returns {number} */
  const readNumber = () => {
    const byte = wasm.readUInt8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * readNumber();
  };
  const readBytes = () => {
    const length = readNumber();
    at += length;
    return wasm.subarray(at - length, at);
  };
  const renamed = () => {
    const name = Buffer.from(rename(`${readBytes()}`));
    return [...leb128(name.length), ...name];
  };
  while (wasm[at++] !== IMPORT_SECTION) readBytes();
  const before = wasm.subarray(0, at);
  readNumber();
  const count = readNumber();
  const section = leb128(count);
  for (let index = 0; index < count; index++) {
    const [module, name, kind, type] = [renamed(), renamed(), readNumber(), readNumber()];
    section.push(...module, ...name, kind, ...leb128(type));
  }
  return Buffer.concat([before, Buffer.from([...leb128(section.length), ...section]), wasm.subarray(at)]);
}

/** Each import's name ends in a hash, which does not compress. One hash, as their module's name, still keeps the glue
 * from linking with a wasm that wants other imports.
 * @param {Buffer<ArrayBuffer>} wasm */
function shortNames(wasm) {
  const names = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).map(({ name }) => name);
  const hash = createHash('sha256').update(names.join()).digest('hex').slice(0, 6);
  return new Map([
    [GLUE_MODULE, `plash-${hash}`],
    ...names.map((name, index) => /** @type {const} */ ([name, `${index}`])),
  ]);
}

/** wasm-bindgen keeps its instance in module variables. As a factory, it can replace an instance that trapped.
 * @param {string} glue */
async function asFactory(glue) {
  const instantiate =
    'async (module) => __wbg_finalize_init(await WebAssembly.instantiate(module, __wbg_get_imports()))';
  const contents = `${glue.replace(/^export (\{.*)?/gm, '')}\nbindings = { Core, describe_options, instantiate: ${instantiate} };`;
  // Bundled alone, since only a module's top level is shaken.
  const { outputFiles } = await build({ stdin: { contents }, bundle: true, format: 'esm', write: false });
  return `export function createBindings() {\nlet bindings;\n${outputFiles[0]?.text}\nreturn bindings;\n}\n`;
}

/** Writes dist/plash.wasm, and its glue and types in www/generated.
 * @param {string} folder where wasm-bindgen wrote
 * @param {string} wasmFile */
export async function writeBindings(folder, wasmFile) {
  const generated = join(root, 'www/generated');
  const wasm = readFileSync(wasmFile);
  const names = shortNames(wasm);
  writeFileSync(
    join(root, 'dist/plash.wasm'),
    withImportsRenamed(wasm, (name) => names.get(name) ?? name),
  );
  let glue = readFileSync(join(folder, 'plash.js'), 'utf8');
  for (const [name, short] of names)
    glue = glue.replace(` ${name}:`, ` "${short}":`).replace(`"${name}":`, `"${short}":`);
  writeFileSync(join(generated, 'bindings.js'), await asFactory(glue));
  copyFileSync(join(folder, 'plash.d.ts'), join(generated, 'wasm-types.d.ts'));
  writeFileSync(
    join(generated, 'bindings.d.ts'),
    `import type * as wasm from './wasm-types.js';
export function createBindings(): Pick<typeof wasm, 'Core' | 'describe_options'> & {
  instantiate(module: WebAssembly.Module): Promise<wasm.InitOutput>;
};\n`,
  );
}
