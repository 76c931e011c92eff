// The makers' one dialog: controls, a preview, and the code that gives exactly that.
import { download, field, find } from '../dom.js';
import { spelled } from '../formats/markup.js';
import { scriptFor, withLibrary, withScript } from '../formats/snippets.js';
import type { MakerName } from '../maker-name.js';
import { hideNotice, showNotice } from '../messages.js';
import { openDialog } from '../panels/dialogs.js';
import { copy, downloadLibrary, library } from '../panels/export.js';
import { backgroundMaker } from './background.js';
import { gaugeMaker } from './gauge.js';
import { photoMaker } from './photo.js';
import { showPreview } from './preview.js';
import type { Recipe } from './recipe.js';

/** The code holds all of Plash, and is too long to write out at each move of a slider. */
const WRITING_DELAY_MS = 120;
const PAGE_START =
  '<!doctype html>\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n<title>Plash</title>\n';

/** What a control is known by from one rebuilding to the next. */
const nameOf = (control: Element): unknown => control.ariaLabel ?? (control.closest('label') ?? control).textContent;

export class Makers {
  /** Each keeps its settings for as long as the page is open. */
  readonly #recipes: Record<MakerName, Recipe> = {
    background: backgroundMaker(),
    gauge: gaugeMaker(),
    photo: photoMaker(),
  };
  readonly #dialog = find<HTMLDialogElement>('#maker');
  readonly #form = find<HTMLFormElement>('#maker-form');
  readonly #output = find<HTMLTextAreaElement>('#maker-text');
  readonly #preview = find('#maker-preview');
  #recipe = this.#recipes.gauge;
  #turn = 0;
  #script = '';

  constructor() {
    // After the control's own listener, which has changed the settings.
    for (const type of ['input', 'change']) this.#form.addEventListener(type, () => this.#show());
    this.#form.addEventListener('submit', (event) => {
      event.preventDefault();
      if (this.#output.value) void copy(this.#output, find('#maker-copy'));
    });
    find('#maker-library').addEventListener('click', () => downloadLibrary(this.#script));
    find('#maker-page').addEventListener('click', () =>
      download('plash.html', PAGE_START + this.#output.value, 'text/html'),
    );
    this.#dialog.addEventListener('close', () => this.#dialog.open || showPreview(this.#preview));
  }

  get wantsPicture(): boolean {
    return this.#dialog.open && Boolean(this.#recipe.take);
  }

  open(name: MakerName): void {
    this.#recipe = this.#recipes[name];
    this.#dialog.dataset.maker = name;
    find('#maker-title').textContent = this.#recipe.title;
    showPreview(this.#preview);
    openDialog('maker');
    this.#rebuild();
  }

  /** Says whether the picture was for the maker that is open. */
  async take(file: File): Promise<boolean> {
    if (!this.wantsPicture) return false;
    await this.#recipe.take?.(file);
    this.#rebuild();
    return true;
  }

  #rebuild(): void {
    const settings = find('#maker-settings');
    const focused = settings.contains(document.activeElement) && nameOf(document.activeElement as Element);
    settings.replaceChildren(...this.#recipe.controls(() => this.#rebuild()));
    const same = [...settings.querySelectorAll<HTMLInputElement>('input, button')].find(
      (each) => nameOf(each) === focused,
    );
    // A button that has just reached its limit takes no focus, so its opposite does.
    (same?.disabled ? same.parentElement?.querySelector<HTMLElement>('button:enabled') : same)?.focus();
    void this.#show();
  }

  async #show(): Promise<void> {
    const [turn, isWhole] = [++this.#turn, field(this.#form, 'whole').checked];
    const offer = (code: string): void => {
      this.#output.value = code;
      this.#output.setSelectionRange(0, 0);
      for (const id of ['#maker-copy', '#maker-page']) find<HTMLButtonElement>(id).disabled = !code;
    };
    hideNotice();
    offer('');
    try {
      const { engine, markup, isDark, note = '' } = await this.#recipe.result();
      if (turn !== this.#turn || !this.#dialog.open) return;
      showPreview(this.#preview, markup);
      this.#preview.classList.toggle('dark', Boolean(isDark));
      this.#script = scriptFor(engine);
      find('#maker-note').textContent = isWhole ? note : `Put ${this.#script} beside your page. ${note}`;
      Object.assign(find('#maker-library'), { hidden: isWhole, textContent: `Download ${this.#script}` });
      find('#maker-page').hidden = !isWhole;
      find('#maker-copy').textContent = 'Copy the code';
      if (!isWhole) return offer(withScript(spelled(markup), engine));
      const [text] = await Promise.all([
        library(this.#script),
        new Promise((done) => setTimeout(done, WRITING_DELAY_MS)),
      ]);
      if (turn === this.#turn) offer(withLibrary(spelled(markup), text));
    } catch (error) {
      showNotice('The code could not be made', error);
    }
  }
}
