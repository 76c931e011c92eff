// The features that live as long as their element. One whose code is fetched comes when it is first turned on.
import type { Subscriptions } from '../page/subscriptions.js';
import { featuresOf } from './active.js';
import { type Definition, type Feature, Lazy, type Owner } from './feature.js';
import { FEATURES } from './table.js';

export class Residents {
  readonly list: Feature[] = [];
  readonly #made = new Set<Definition>();

  /** Makes those that are due. `subscriptions` are the element's, if it is in the page. */
  admit(owner: Owner, subscriptions?: Subscriptions): void {
    for (const definition of FEATURES) {
      const { resident } = definition;
      if (!resident || this.#made.has(definition)) continue;
      const Resident =
        resident instanceof Lazy ? featuresOf(owner.host).includes(definition) && resident.module?.default : resident;
      if (!Resident) continue;
      const feature = new Resident(owner);
      this.#made.add(definition);
      this.list.push(feature);
      if (subscriptions) feature.connected?.(subscriptions);
    }
  }
}
