import { element } from './dom.js';

/** Each function that the page quotes, by its `data-rust`. The build takes them from the source. */
declare const RUST_FUNCTIONS: Record<string, string>;

const TOKENS =
  /(?<comment>\/\/.*)|(?<keyword>\b(?:as|break|else|fn|for|if|impl|in|let|mut|pub|return|self|Self|super|while)\b)|(?<number>\b\d[\w.]*?(?=\.\.|[^\w.]))|(?<call>\b[a-z_]\w*(?=\())/g;

function highlighted(source: string): (string | Node)[] {
  const pieces: (string | Node)[] = [];
  let end = 0;
  for (const match of source.matchAll(TOKENS)) {
    const sort = Object.entries(match.groups ?? {}).find(([, text]) => text !== undefined)?.[0] ?? '';
    pieces.push(source.slice(end, match.index), element('span', { class: sort }, match[0]));
    end = match.index + match[0].length;
  }
  return [...pieces, source.slice(end)];
}

/** Fills a `<figure data-rust="path#function">`. */
export function showListing(figure: HTMLElement): void {
  const reference = figure.dataset.rust ?? '';
  const [path = '', name = ''] = reference.split('#');
  const code = element('code', {}, ...highlighted(RUST_FUNCTIONS[reference] ?? ''));
  // It scrolls sideways on a phone, so the keyboard must be able to reach it.
  const scroller = element('pre', { tabindex: '0', role: 'group', 'aria-label': `The source of ${name}` }, code);
  figure.replaceChildren(element('figcaption', {}, element('b', { class: 'name' }, name), ` in ${path}`), scroller);
}
