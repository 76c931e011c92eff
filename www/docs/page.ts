// Small helpers for the page and its files.

/** The address of a file, by its path from the site's root. Every page of the docs is in dist/docs/. */
export const siteAddress = (path: string): string => new URL(`../../${path}`, location.href).href;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The global that a script of the site defines. Unlike `fetch`, this works from disk. */
export function loadGlobal<Value>(path: string, name: string): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onload = () => resolve(Reflect.get(globalThis, name));
    const onerror = () => reject(new Error(`${path} could not be loaded.`));
    if (name in globalThis) onload();
    else document.head.append(make('script', { src: siteAddress(path), onload, onerror }));
  });
}
