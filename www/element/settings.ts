// A simulation's options, as the scene, the attributes and `configure` lay them over each other.

import { clamp } from '../core/clamp.js';
import { loadedScenes } from '../core/installed.js';
import type { OptionDescription, Options } from '../core/types.js';
import type { Palette } from './display/palette.js';

/** Options by any name, since they are the page's to write and the core's to judge. */
type Entries = Record<string, unknown>;

/** The entries of `next` that differ from those of `last`, with `null` for the ones that have gone. */
function changes(last: Entries, next: Entries): Entries {
  const keys = Object.keys({ ...last, ...next }).filter(
    (key) => JSON.stringify(last[key]) !== JSON.stringify(next[key]),
  );
  return Object.fromEntries(keys.map((key) => [key, next[key] ?? null]));
}

type Send = (patch: Options) => void;

export class Settings {
  readonly #palette: Palette;
  readonly #descriptions: Record<string, OptionDescription>;
  readonly #scene: Entries;
  #builtIn: Entries | undefined;
  /** What the scene and the attributes last said. */
  #declared: Entries;
  /** The colour options as they were written, and as they were last resolved. */
  #written: Entries = {};
  #resolved: Entries = {};
  /** What the core has. */
  readonly current: Entries;

  /** With `declared`, the attributes are taken to be in `scene` already. */
  constructor(palette: Palette, descriptions: Record<string, OptionDescription>, scene: Entries, declared?: Entries) {
    this.#palette = palette;
    this.#descriptions = descriptions;
    this.#scene = scene;
    if (Object.values(loadedScenes()).some(({ options }) => options === scene)) this.#builtIn = scene;
    this.#declared = declared ? { ...scene, ...declared } : {};
    this.current = declared ? { ...scene } : {};
  }

  get<Value>(key: string): Value {
    return (this.current[key] ?? this.#descriptions[key]?.default) as Value;
  }

  /** Whether the page chose an option's value, and not the engine or a built-in scene. */
  isStated(key: string): boolean {
    const value = this.current[key] ?? undefined;
    return value !== undefined && value !== this.#builtIn?.[key];
  }

  /** The nearest value that the option allows. */
  clamp(key: string, value: number): number {
    const { min = value, max = value } = this.#descriptions[key] ?? {};
    return clamp(value, min, max);
  }

  /** Sends only what has changed, so one attribute's change leaves `configure`'s other keys alone. */
  declare(attributes: Entries, send: Send): void {
    const declared = { ...this.#scene, ...attributes };
    const patch = changes(this.#declared, declared);
    if (Object.keys(patch).length) this.configure(patch, send);
    this.#declared = declared;
  }

  configure(patch: Entries, send: Send): void {
    const keys = Object.keys(patch ?? {}).filter((key) => this.#descriptions[key]?.type?.startsWith('color'));
    const written = Object.fromEntries(keys.map((key) => [key, patch[key]]));
    // Watched even if it fails, since the style sheet that defines a variable may be on its way.
    if (keys.length) this.#palette.watch(Object.values({ ...this.#written, ...written }));
    const resolved = this.#resolve(written);
    send(keys.length ? { ...patch, ...resolved } : patch);
    Object.assign(this.#written, written);
    Object.assign(this.#resolved, resolved);
  }

  /** Notes what the core has accepted. */
  sent(patch: Options): void {
    Object.assign(this.current, patch);
  }

  /** Goes on following the colours that `other` follows. */
  inherit(other: Settings): void {
    [this.#written, this.#resolved, this.#builtIn] = [other.#written, other.#resolved, other.#builtIn];
  }

  /** Follows the page's theme. */
  recolor(send: Send): void {
    const keys = Object.keys(changes(this.#resolved, this.#resolve(this.#written)));
    if (keys.length) this.configure(Object.fromEntries(keys.map((key) => [key, this.#written[key]])), send);
  }

  #resolve(colors: Entries): Entries {
    const resolve = ([key, value]: [string, unknown]) => {
      const usual = this.#descriptions[key]?.default;
      return [key, this.#palette.resolve(key, value, this.#scene[key] ?? usual, usual)];
    };
    return Object.fromEntries(Object.entries(colors).map(resolve));
  }
}
