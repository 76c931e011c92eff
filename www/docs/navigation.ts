// The list of pages and the page's outline.

/** Scrolls a list, and never the page, until `link` is in sight. */
function reveal(link: Element | null | undefined): void {
  const list = link?.closest('nav');
  if (!link || !list) return;
  const [inner, outer] = [link.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
}

/** On a narrow screen, each list is a menu that a button opens. */
export function workMenus(): void {
  const buttons = [...document.querySelectorAll<HTMLElement>('.finders [aria-controls]')];
  const opened = () => buttons.find((button) => button.getAttribute('aria-expanded') === 'true');
  const open = (chosen?: HTMLElement): void => {
    for (const button of buttons) {
      const list = document.getElementById(button.getAttribute('aria-controls') ?? '');
      button.setAttribute('aria-expanded', `${button === chosen}`);
      list?.classList.toggle('open', button === chosen);
      if (button === chosen) reveal(list?.querySelector('[aria-current]'));
    }
  };
  addEventListener('click', ({ target }) =>
    open(buttons.find((button) => button !== opened() && button.contains(target as Node))),
  );
  addEventListener('keydown', ({ key }) => {
    if (key !== 'Escape') return;
    opened()?.focus();
    open();
  });
  reveal(document.querySelector('#pages [aria-current]'));
}

/** Marks the section that is being read. */
export function followOutline(): void {
  const links = [...document.querySelectorAll<HTMLAnchorElement>('#outline a')];
  const headings = links.map(({ hash }) => document.getElementById(decodeURIComponent(hash.slice(1))));
  let current: HTMLAnchorElement | undefined;
  const mark = (): void => {
    const line = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) + 24;
    const link = links[headings.findLastIndex((heading) => heading && heading.getBoundingClientRect().top < line)];
    if (link === current) return;
    current?.removeAttribute('aria-current');
    current = link;
    link?.setAttribute('aria-current', 'location');
    reveal(link);
  };
  addEventListener('scroll', mark, { passive: true });
  mark();
}
