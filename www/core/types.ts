import type { AnyOptions, Scenes } from '../generated/scene-types.js';

export type Engine = keyof Scenes;

/** A scene, with the keys and values that its engine allows and no others. */
export type SceneOf<Name extends Engine> = Scenes[Name];
export type OptionsOf<Name extends Engine> = NonNullable<Scenes[Name]['options']>;
export type ObjectOf<Name extends Engine> = NonNullable<Scenes[Name]['objects']>[number];

/** A scene of any engine, which its key `engine` tells. */
export type Scene = SceneOf<Engine>;
/** A wall, source, drain or other object of any engine. Its keys depend on its `type` and its `shape`. */
export type SceneObject = ObjectOf<Engine>;
/** The options that any engine has. `null` means the default. */
export type Options = AnyOptions;

/** What bad input throws: a `TypeError` or a `RangeError`. */
export interface Refusal extends Error {
  /** The keys and indices that lead to the fault, from the top of the scene or of the splat. */
  path: (string | number)[];
}

export type OptionValue = number | boolean | string | readonly string[] | readonly number[];

/** Keys to lay over an object. `null` removes a key. */
export type Patch = Readonly<Record<string, unknown>>;

/** An impulse in a disc. Positions are fractions of the picture, from its top left. */
export interface Splat {
  x: number;
  y: number;
  /** Where the disc is swept from. */
  fromX?: number;
  fromY?: number;
  /** In picture heights. */
  radius?: number;
  /** How much fluid is added, from 0 to 1. The default is 1. */
  amount?: number;
  /** In heights per second. Without them, the motion is left alone. */
  vx?: number;
  vy?: number;
  /** Without it, the next of the option `colors`. */
  color?: string;
  /** Liquid: the name of what it adds. The default is `water`. */
  material?: string;
}

export interface Sample {
  density: number;
  vx: number;
  vy: number;
  /** Ink and liquid: in heights² per second². In liquid, that is above the air's. */
  pressure?: number;
  /** Ink and liquid: the room's is 0. */
  temperature?: number;
  /** Liquid: the name of the liquid that is there, if any is. */
  material?: string;
}

export interface SensorReading {
  /** The object's, if it has one. */
  id?: string;
  /** From 0 to 1: how full the part of it is that walls leave. */
  share: number;
  /** In heights². */
  volume: number;
  /** Means, as in a sample. */
  pressure: number;
  temperature: number;
  /** The ids of the bodies whose centre is in it. */
  bodies: string[];
}

/** What the fluid exerts on a wall or a body, for each unit of depth. */
export interface Force {
  /** To the right and downward, in heights³ per second². */
  fx: number;
  fy: number;
  /** Clockwise about its centre, in heights⁴ per second². */
  torque: number;
}

export interface Field {
  width: number;
  height: number;
  /** In rows from the top. */
  data: Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>;
}

export interface BodyState {
  /** The object's, if it has one. */
  id?: string;
  /** Its centre of mass, in fractions of the picture. */
  x: number;
  y: number;
  /** Degrees clockwise, from −180 to 180. */
  angle: number;
  /** Heights per second. */
  vx: number;
  vy: number;
  /** Degrees clockwise per second. */
  spin: number;
  /** liquid3d: away from the front. There all three are fractions of the tank, and `angle` is as seen from the front. */
  z?: number;
  vz?: number;
}

export interface Stats {
  /** Simulated seconds. */
  time: number;
  /** Engine steps or ticks run. */
  steps: number;
  /** Whether nothing will change until something disturbs it. */
  asleep: boolean;
  /** Water and liquid: how many particles there are. */
  particles?: number;
  /** Liquid: how much there is, in heights², or in heights³ in liquid3d. */
  volume?: number;
  /** Water and liquid: how many particles a resize or a wall left no room for. */
  lost?: number;
  /** water3d: how many of the particles still wait on a filling point. */
  stacked?: number;
  /** water3d: how many particles have left by a drain. */
  drained?: number;
  /** Ink: the share of the divergence that the last projection left. */
  divergence?: number;
  /** Ink: how many iterations the last projection took. */
  iterations?: number;
}

export interface OptionDescription {
  /** `shares` is a number, or a list of numbers that add up to 1 or less. */
  type: 'number' | 'integer' | 'integers' | 'numbers' | 'shares' | 'boolean' | 'choice' | 'color' | 'colors';
  /** Absent where the default depends on the picture. */
  default?: OptionValue;
  min?: number;
  max?: number;
  choices?: string[];
  /** Whether changing it starts the simulation afresh. */
  restarts: boolean;
}

/** The address of `plash.wasm`, its bytes, or the compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;
