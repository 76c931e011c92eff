// `level`: how full a liquid is kept, and what assistive technology is told of that.
import type { Options } from '../../../core/types.js';
import { TEXT } from '../../attributes.js';
import type { Appearance } from '../../display/view.js';
import type { Definition, Feature, Owner } from '../feature.js';

/** The share that `0.62` or `62%` stands for. */
function parseLevel(text: string): number {
  const [, number, percent] = /^\s*([-+.\de]+)\s*(%?)\s*$/i.exec(text) ?? [];
  const level = Number(number) / (percent ? 100 : 1);
  if (level >= 0 && level <= 1) return level;
  throw new RangeError(`level must be a number from 0 to 1, or from 0% to 100%, but is ${JSON.stringify(text)}`);
}

class Gauge implements Feature {
  /** Whether a change is to run its course between two pictures, for a visitor who wants reduced motion. */
  pending = false;
  readonly #owner: Owner;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  get #level(): number | undefined {
    return this.#owner.session()?.settings.get('level');
  }

  options(): Options {
    const text = this.#owner.host.getAttribute('level');
    return text ? { level: parseLevel(text) } : {};
  }

  appearance(): Partial<Appearance> {
    return { level: this.#owner.host.getAttribute('level') ? this.#level : undefined };
  }

  disturbed(): void {
    this.pending = this.#owner.isHeld() && this.#level !== undefined;
  }

  held(): void {
    this.#owner.change(() => this.disturbed());
  }

  update(): boolean {
    this.pending = false;
    this.#owner.session()?.transport.change('settle');
    return false;
  }
}

export const gauge: Definition<{
  /** How full a liquid is kept, as in `0.62` or `62%`. */
  level: string | number | null | undefined;
}> = { attributes: { level: TEXT }, scene: 'gauge', resident: Gauge };
