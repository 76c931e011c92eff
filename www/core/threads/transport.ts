// The page's hold on a simulation, whichever thread runs it.
import type { CompleteScene } from '../complete-scene.js';
import type { Simulation } from '../simulation.js';
import { type Answer, type Call, type Changes, type Questions, Stepper, withAnother } from '../stepper.js';
import type { Patch } from '../types.js';
import type { Outcome } from './protocol.js';

/** Calls take effect in the order in which they are made. */
export abstract class Transport {
  abstract readonly thread: 'main' | 'worker';
  /** Takes the errors that no call is there to throw. */
  report: ((error: Error) => void) | undefined;

  /** False only where a press is sure to work nothing, so that a stroke need not wait for the answer. */
  mayHaveGates = true;

  /** What this thread has of the simulation: the thing itself, or its checker. */
  protected abstract get local(): Simulation;

  /** Makes a change, or throws at once. */
  abstract change<Name extends keyof Changes>(name: Name, ...values: Parameters<Changes[Name]>): void;

  /** `answered` is called once: at once on the main thread, and later for the worker. */
  abstract request<Value>(call: Call, answered: (outcome: Outcome<Value>) => void): void;

  /** Frees the simulation, and stops any work that it has in hand. */
  abstract end(): void;

  /** Whether its thread has a frame in hand, so that another would only wait. */
  get busy(): boolean {
    return false;
  }

  /** What has ended the simulation, if a trap or the worker's death has. */
  get failure(): Error | undefined {
    try {
      return void this.width;
    } catch (error) {
      return error as Error;
    }
  }

  get width(): number {
    return this.local.width;
  }

  get height(): number {
    return this.local.height;
  }

  /** The scene as it has been sent. */
  get scene(): CompleteScene {
    return this.local.scene();
  }

  edit(id: string, patch: Patch | null): void {
    this.change('edit', id, patch);
  }

  /** Works on this thread with its scene as that would start now. */
  withFreshCopy(work: (copy: Simulation) => void): void {
    withAnother(this.local, (Core) => Core.create(this.scene), work);
  }

  ask<Name extends keyof Questions>(name: Name, ...values: Parameters<Questions[Name]>): Promise<Answer<Name>> {
    return new Promise((resolve, reject) => {
      this.request([name, ...values], ({ value, error }) => (error ? reject(error) : resolve(value as never)));
    });
  }
}

export class MainTransport extends Transport {
  readonly thread = 'main';
  protected readonly local: Simulation;
  readonly #stepper: Stepper;

  constructor(simulation: Simulation) {
    super();
    this.local = simulation;
    this.#stepper = new Stepper(simulation);
  }

  change(...call: Call): void {
    this.#run(call);
  }

  request<Value>(call: Call, answered: (outcome: Outcome<Value>) => void): void {
    const outcome: Outcome<Value> = {};
    try {
      outcome.value = this.#run(call) as Value;
    } catch (error) {
      outcome.error = error as Error;
    }
    answered(outcome);
  }

  end(): void {
    this.local.destroy();
  }

  #run(call: Call): unknown {
    for (const work = this.#stepper.run(call); ; ) {
      const { done, value } = work.next();
      if (done) return value;
    }
  }
}
