'use client';

// The entry `plash/react`.
import {
  createElement,
  type ForwardRefExoticComponent,
  forwardRef,
  type HTMLAttributes,
  type RefAttributes,
  useImperativeHandle,
  useRef,
} from 'react';
import type { PlashFluidElement } from '../index.js';
import type { WritableProperties } from '../tag-properties.js';
import { attributesOf } from './attributes.js';
import { type Handlers, useHandlers } from './handlers.js';
import { useSceneObject } from './scene.js';

export type { PlashFluidElement };

export interface PlashFluidProps
  extends WritableProperties,
    Handlers,
    Omit<HTMLAttributes<PlashFluidElement>, keyof Handlers | 'dangerouslySetInnerHTML'> {}

/** `<plash-fluid>` for React: live fluid that fills its box. Its `ref` is the element. */
export const PlashFluid: ForwardRefExoticComponent<PlashFluidProps & RefAttributes<PlashFluidElement>> = forwardRef(
  ({ children, onReady, onFrame, onSensor, onError, ...props }: PlashFluidProps, ref) => {
    const element = useRef<PlashFluidElement>(null);
    const updater = useHandlers(element, { onReady, onFrame, onSensor, onError });
    const sceneObject = (typeof props.scene === 'object' && props.scene) || null;
    const script = useSceneObject(element, sceneObject);
    useImperativeHandle(ref, () => element.current as PlashFluidElement, []);
    // A `src` would count before the script, though not before the scene that the script stands for.
    const attributes = attributesOf(sceneObject ? { ...props, scene: null, src: null } : props);
    return createElement('plash-fluid', { ...attributes, ref: element }, children, script, updater);
  },
);
PlashFluid.displayName = 'PlashFluid';
