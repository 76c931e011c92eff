// The header of the site's pages, with their theme. site.css says how a page adopts it.
import './theme.js';

/** The site may stand in any folder, so its root is found from this script, which is dist/site/site.js. */
const root = new URL('../../', (document.currentScript as HTMLScriptElement).src);

const PARTS = {
  Playground: 'index.html',
  Docs: 'dist/docs/index.html',
  Examples: 'www/examples/index.html',
  Learn: 'learn.html',
};

const icon = (path: string, name = '') =>
  `<svg class="${name}" viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
const DROP = 'M12 3.5c3.2 4 6 7.3 6 10.8a6 6 0 0 1-12 0c0-3.5 2.8-6.8 6-10.8z';
const MOON = 'M20 14.5A8.5 8.5 0 0 1 9.5 4A8.5 8.5 0 1 0 20 14.5z';
const SUN =
  'M12 8a4 4 0 1 0 0 8a4 4 0 0 0 0-8zM12 3v1.5M12 19.5V21M3 12h1.5M19.5 12H21M5.6 5.6l1 1M17.4 17.4l1 1M5.6 18.4l1-1M17.4 6.6l1-1';

class SiteHeader extends HTMLElement {
  connectedCallback(): void {
    this.setAttribute('role', 'banner');
    this.innerHTML = `<a class="site-name" aria-label="Plash">${icon(DROP)}<span>Plash</span></a>
      <nav aria-label="Site"></nav>
      <button type="button" data-theme-switch aria-label="Change the theme">
        ${icon(SUN, 'site-sun')}${icon(MOON, 'site-moon')}
      </button>`;
    this.querySelector('a')?.setAttribute('href', new URL(PARTS.Playground, root).href);
    for (const [name, path] of Object.entries(PARTS)) {
      const link = Object.assign(document.createElement('a'), { href: new URL(path, root).href, textContent: name });
      if (name.toLowerCase() === this.getAttribute('current')) link.setAttribute('aria-current', 'true');
      this.querySelector('nav')?.append(link);
    }
  }
}

customElements.define('site-header', SiteHeader);
