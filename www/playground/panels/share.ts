// The scene on screen as a link, or as HTML for another page.
import { scenes } from '../../core/index.js';
import { difference } from '../changes.js';
import { field, find, make } from '../dom.js';
import type { Editor } from '../editor.js';
import { writeLink } from '../formats/link.js';
import { writePhoto } from '../formats/photo.js';
import {
  type Embedding,
  elementSnippet,
  iframeSnippet,
  isLocal,
  scriptFor,
  withLibrary,
  withScript,
} from '../formats/snippets.js';
import { fitOf, hasPhoto, photoOf } from '../photo.js';
import { LINKED_PHOTO_SIDE, shrunkPhoto } from '../pictures.js';
import { atSize, steadySize } from '../portable.js';
import { isLoose, isSame, isSized, objectsOf } from '../scene.js';
import { briefly, originalOf, type Work } from '../work.js';
import { openDialog } from './dialogs.js';
import { copy, downloadLibrary, library } from './export.js';

type Kind = 'link' | 'tag' | 'iframe' | 'block';

const ABOUT: Record<Kind, string> = {
  link: 'The link holds the scene as you built it, and starts it from the beginning. Nothing is uploaded.',
  tag: 'Download the script and put it beside your page. Then paste this where the fluid should be.',
  iframe: 'Paste this into any page. It loads the scene from this site.',
  block: 'Everything in one piece, Plash included, for sites that take HTML but no uploads.',
};
/** Past this, chat and mail programs begin to cut a link off. */
const LONG_LINK = 8000;
/** Past this, a tag weighs on the page that holds it. */
const LONG_TAG = 100_000;

const form = find<HTMLFormElement>('#share-form');
const output = find<HTMLTextAreaElement>('#share-text');
const copyButton = find<HTMLButtonElement>('#share-copy');

/** What is on screen and will not be there for whoever opens it, and what will be there that may be private. */
function omissions(kind: Kind, { work, isPoured }: Editor): string[] {
  const loose = kind === 'link' ? undefined : objectsOf(work.scene).find(isLoose);
  return [
    isPoured && 'Any fluid that you poured by hand is left out. Save the running state to keep it, or build with taps.',
    objectsOf(work.scene).some(({ type }) => type === 'body') &&
      'Bodies start where they were placed, not where they have drifted.',
    loose && `The ${loose.id?.slice(0, 24)} stays where it is. Walls can be dragged only in the playground.`,
    work.photo &&
      hasPhoto(work) &&
      (field(form, 'photo').checked
        ? 'This holds your photo, which anyone who gets it can see.'
        : 'Your photo is left out, and a sample takes its place.'),
  ].flatMap((omission) => omission || []);
}

/** A built-in scene goes by its name as long as only its options differ. */
function shortest(work: Work): Pick<Embedding, 'scene' | 'options'> {
  const { base = '', scene } = work;
  const original = originalOf(work);
  if (!original || !isSame({ ...scene, options: 0 }, { ...original, options: 0 })) return { scene };
  return { scene: base, options: difference(scenes[base]?.options ?? {}, scene.options ?? {}) };
}

async function compose(kind: Kind, edited: Work): Promise<string> {
  const size = await steadySize(edited.scene, edited.aspect);
  const scene = field(form, 'shape').checked && !isSized(edited.scene) ? atSize(edited.scene, size) : edited.scene;
  const work = { ...edited, scene };
  const page = location.href.replace(/[?#].*/, '');
  const [own, fit] = [field(form, 'photo').checked ? work.photo : undefined, fitOf(work)];
  const address = await photoOf({ ...work, photo: own });
  const isLinked = kind === 'link' || kind === 'iframe';
  const extra = isLinked && address ? writePhoto(own && (await shrunkPhoto(address, LINKED_PHOTO_SIDE)), fit) : '';
  if (kind === 'link') return `${page}#${await writeLink(briefly(work))}${extra}`;
  const embedding: Embedding = {
    ...shortest(work),
    size: [size.width, size.height],
    pointer: field(form, 'pointer').value,
    controls: field(form, 'controls').checked,
    photo: address ? { address, fit } : undefined,
  };
  if (kind === 'iframe')
    return iframeSnippet(embedding, `${new URL('embed.html', page)}#${await writeLink(scene)}${extra}`);
  const html = elementSnippet(embedding);
  return kind === 'tag' ? withScript(html, scene.engine) : withLibrary(html, await library(scriptFor(scene.engine)));
}

function warningFor(kind: Kind, text: string): string {
  const kilobytes = `${Math.round(text.length / 1000)} KB`;
  if (kind === 'tag')
    return text.length > LONG_TAG
      ? `It is ${kilobytes} long. Files of their own for the scene or the photo keep the page small.`
      : '';
  if (kind === 'block') return `It is ${kilobytes} long. If your site refuses that much, use the iframe.`;
  const where = location.protocol === 'file:' ? 'a file on this computer' : `${location.hostname}, a local address`;
  const way = kind === 'link' ? 'send a scene file' : 'use the tag or the block';
  return [
    isLocal(location.href) &&
      `This points to ${where}, so it will not work for other people. Host the playground, or ${way}.`,
    kind === 'link' &&
      text.length > LONG_LINK &&
      `It is ${kilobytes} long, and some apps cut such links off. A scene file is safer.`,
  ]
    .filter(Boolean)
    .join(' ');
}

let latest = 0;

async function refresh(editor: Editor): Promise<void> {
  const kind = field(form, 'kind').value as Kind;
  const turn = ++latest;
  find('#share-about').textContent = ABOUT[kind];
  find('#share-omissions').replaceChildren(...omissions(kind, editor).map((text) => make('li', {}, text)));
  find('#share-state').hidden = !editor.isPoured;
  find('#share-shape').hidden = isSized(editor.scene);
  find('#share-photo').hidden = !(editor.work.photo && hasPhoto(editor.work));
  Object.assign(find('#share-library'), {
    hidden: kind !== 'tag',
    textContent: `Download ${scriptFor(editor.scene.engine)}`,
  });
  for (const label of form.querySelectorAll<HTMLElement>('[data-embed]')) label.hidden = kind === 'link';
  // Wrapping all of a script or a photo would take the browser seconds.
  [output.value, output.wrap] = ['', kind === 'block' || hasPhoto(editor.work) ? 'off' : 'soft'];
  output.rows = kind === 'link' ? 3 : 7;
  [copyButton.textContent, copyButton.disabled] = ['Copy', true];
  const [text, warning] = await compose(kind, editor.work).then(
    (composed) => [composed, warningFor(kind, composed)],
    (error: Error) => ['', `This cannot be made: ${error.message}. Use the tag, or save the scene as a file.`],
  );
  if (turn !== latest) return;
  [output.value, copyButton.disabled] = [text as string, !text];
  output.setSelectionRange(0, 0);
  find('#share-warning').textContent = warning as string;
}

export function openShare(editor: Editor, kind: Kind): void {
  field(form, 'kind').value = kind;
  field(form, 'shape').checked = editor.work.aspect !== undefined;
  openDialog('share');
  void refresh(editor);
}

export function connectShare(editor: Editor): void {
  form.addEventListener('change', () => refresh(editor));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void copy(output, copyButton);
  });
  find('#share-library').addEventListener('click', () => downloadLibrary(scriptFor(editor.scene.engine)));
}
