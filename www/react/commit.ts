import { useEffect, useLayoutEffect } from 'react';

/** Runs in the commit itself, before a new element starts. On a server, React 18 would warn of a layout effect. */
export const useCommitEffect: typeof useEffect = globalThis.document ? useLayoutEffect : useEffect;
