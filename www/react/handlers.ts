// The element's events as props.
import { createElement, type ReactElement, type RefObject, useInsertionEffect, useRef } from 'react';
import type { PlashFluidElement, PlashFluidEventMap } from '../index.js';
import { useCommitEffect } from './commit.js';

type Handler<Type extends keyof PlashFluidEventMap> = (
  event: PlashFluidEventMap[Type] & { target: PlashFluidElement; currentTarget: PlashFluidElement },
) => void;

export interface Handlers {
  /** The first picture of a start has been drawn, even if that was before the page was hydrated. */
  onReady?: Handler<'ready'> | undefined;
  /** A picture has been drawn. */
  onFrame?: Handler<'frame'> | undefined;
  /** A sensor has been crossed, and `detail` is its reading. */
  onSensor?: Handler<'sensor'> | undefined;
  /** Plash cannot run, or it was given something bad. It is also logged, unless you call `preventDefault()`. */
  onError?: Handler<'error'> | undefined;
}

const PROPS = { ready: 'onReady', frame: 'onFrame', sensor: 'onSensor', error: 'onError' } as const;

/** React commits a child before its parent's attributes, and a bad attribute sends its `error` at once. */
function BeforeAttributes({ run }: { run: () => void }): null {
  useInsertionEffect(run);
  return null;
}

/** Gives a child for the element, which renders nothing and keeps the handlers up to date. */
export function useHandlers(ref: RefObject<PlashFluidElement | null>, handlers: Handlers): ReactElement {
  const latest = useRef(handlers);
  /** The `ready` of the last start whose outcome a handler was told. */
  const told = useRef<Promise<void> | null>(null);

  useCommitEffect(() => {
    const element = ref.current;
    if (!element) return;
    const listening = new AbortController();
    const { signal } = listening;
    const tell = (event: Event): void => {
      if (event.type === 'ready' || event.type === 'error') told.current = element.ready;
      const handler = latest.current[PROPS[event.type as keyof typeof PROPS]];
      if (handler) handler(event as never);
    };
    // A child's event of the same name may bubble.
    const listener = (event: Event) => event.target === element && tell(event);
    for (const type of Object.keys(PROPS)) element.addEventListener(type, listener, { signal });

    // An element from a server may have started, or failed to, before there was a listener.
    const { ready } = element;
    const tellIfMissed = (event: Event): void => {
      if (signal.aborted || told.current === ready || element.ready !== ready) return;
      tell(Object.defineProperties(event, { target: { value: element }, currentTarget: { value: element } }));
    };
    ready.then(
      () => tellIfMissed(new Event('ready')),
      (error: Error) => tellIfMissed(new ErrorEvent('error', { error, message: error.message, cancelable: true })),
    );
    return () => listening.abort();
  }, []);

  const run = (): void => {
    latest.current = handlers;
  };
  return createElement(BeforeAttributes, { run });
}
