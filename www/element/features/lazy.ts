// Code that is fetched when it is first needed.

export class Lazy<Module> {
  /** Present once it has come. */
  module: Module | undefined;
  readonly #load: () => Promise<Module>;
  #loading: Promise<void> | undefined;
  #failures = 0;

  /** `load` must hold a literal `import()`, for bundlers to follow. */
  constructor(load: () => Promise<Module>) {
    this.#load = load;
  }

  /** A fetch that has failed is tried again by the next caller. `purpose` is for the message. */
  fetch(purpose: string): Promise<void> {
    this.#loading ??= this.#load()
      .catch((error: Error) => {
        // Chrome and Firefox remember that an address has failed, and name it, so another is made up for the same file.
        const address = /dynamically imported module: (\S+)/.exec(error.message)?.[1];
        if (!address || !this.#failures) throw error;
        const fresh = `${address}${address.includes('?') ? '&' : '?'}retry=${this.#failures}`;
        return import(/* webpackIgnore: true */ /* @vite-ignore */ fresh);
      })
      .then(
        (module: Module) => {
          this.module = module;
        },
        (cause: Error) => {
          this.#loading = undefined;
          this.#failures++;
          throw new Error(`Plash could not load its code for ${purpose}: ${cause.message}`, { cause });
        },
      );
    return this.#loading;
  }
}
