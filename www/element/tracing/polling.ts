// No event tells of `element.animate()` or of a font that a script adds, so their lists are read now and then. One timer
// and one reading serve every watcher, which keeps a page of settled gauges idle.
import { memoize } from '../page/geometry.js';
import { OWN_ANIMATION } from './revealed.js';

const POLL_MS = 200;

/** The lists at one moment. */
export class Lists {
  readonly animations = memoize((root: Document | ShadowRoot) =>
    root.getAnimations().filter(({ id }) => id !== OWN_ANIMATION),
  );

  readonly loadedFonts = memoize((page: Document) => {
    let loaded = 0;
    page.fonts.forEach(({ status }) => {
      loaded += Number(status === 'loaded');
    });
    return loaded;
  });
}

type Poll = (lists: Lists) => void;

const polls = new Set<Poll>();
let timer = 0;

function pollAll(): void {
  const lists = new Lists();
  for (const poll of polls) poll(lists);
}

export function setPolling(poll: Poll, isOn: boolean): void {
  if (isOn) polls.add(poll);
  else polls.delete(poll);
  if (polls.size) timer ||= setInterval(pollAll, POLL_MS);
  else {
    clearInterval(timer);
    timer = 0;
  }
}
