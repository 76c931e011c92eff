// The site's light or dark theme: the system's, until the visitor chooses one, which every page then keeps.
// It runs before a page is drawn, and works any button that has `data-theme-switch`.

const KEY = 'plash-theme';
const system = matchMedia('(prefers-color-scheme: dark)');
let chosen: string | null = null;

/** Storage may be forbidden, and the choice then lasts as long as the page. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

function show(): void {
  withStorage((storage) => {
    chosen = storage.getItem(KEY) ?? chosen;
  });
  document.documentElement.dataset.theme = chosen ?? (system.matches ? 'dark' : 'light');
}

show();
system.addEventListener('change', show);
for (const type of ['storage', 'pageshow']) addEventListener(type, show);
addEventListener('click', ({ target }) => {
  if (!(target as Element).closest?.('[data-theme-switch]')) return;
  chosen = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
  withStorage((storage) => storage.setItem(KEY, `${chosen}`));
  show();
});

export {};
