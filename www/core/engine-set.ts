// Some engines as an entry of the package brings them: their scenes, and the wasm that each is in.
import { saveBytes } from './checks.js';
import { Simulation } from './simulation.js';
import type { Engine, OptionDescription, Scene } from './types.js';
import { chosenWasm, Wasm } from './wasm.js';

/** A save begins with its scene, and this is the key `engine` there, with the text that follows it. */
const SAVED_ENGINE = /\0\0\0engine..\0\0\0([a-z\d]+)/s;

function deepFreeze<Tree>(tree: Tree): Tree {
  if (typeof tree === 'object' && tree) Object.values(tree).forEach(deepFreeze);
  return Object.freeze(tree);
}

export class EngineSet {
  readonly scenes: Readonly<Record<string, Scene>>;
  readonly #wasms: Partial<Record<Engine, Wasm>>;

  constructor(scenes: Record<string, Scene>, addresses: Partial<Record<Engine, () => URL>>) {
    this.scenes = deepFreeze(scenes);
    this.#wasms = Object.fromEntries(Object.entries(addresses).map(([name, address]) => [name, new Wasm(address)]));
  }

  has(engine: unknown): engine is Engine {
    return Object.keys(this.#wasms).includes(engine as string);
  }

  /** If that is no engine at all, any wasm can say so. */
  wasmOf(engine: unknown): Wasm {
    return chosenWasm() ?? ((this.has(engine) ? this.#wasms[engine] : Object.values(this.#wasms)[0]) as Wasm);
  }

  /** Read here, since the wasm that could read it is the one to be chosen. */
  engineOfSave(bytes: Uint8Array | ArrayBuffer): string | undefined {
    return SAVED_ENGINE.exec(String.fromCharCode(...saveBytes(bytes).subarray(0, 256)))?.[1];
  }

  /** A `checker` has no fluid. Its changes are accepted and refused as a simulation's are, and do no work. */
  async create(source: Scene | string, kind: 'create' | 'checker' = 'create'): Promise<Simulation> {
    const scene = typeof source === 'string' ? this.scenes[source] : source;
    return this.wasmOf(scene?.engine).run((runtime) => {
      const { Core } = runtime.bindings;
      if (typeof source === 'string') Core.check_scene_name(source, Object.keys(this.scenes).join());
      return new Simulation(runtime, Core[kind](scene));
    });
  }

  /** Throws what `create` would, but takes no time over a heavy scene. */
  async check(source: Scene | string): Promise<void> {
    (await this.create(source, 'checker')).destroy();
  }

  async load(bytes: Uint8Array | ArrayBuffer): Promise<Simulation> {
    const wasm = this.wasmOf(this.engineOfSave(bytes));
    return wasm.run((runtime) => new Simulation(runtime, runtime.bindings.Core.load(saveBytes(bytes))));
  }

  describeOptions(engine: Engine): Promise<Record<string, OptionDescription>> {
    return this.wasmOf(engine).run((runtime) => runtime.bindings.describe_options(engine));
  }
}
