// Props as the text of attributes. That is the one form that a server, React 18 and React 19 all treat alike.
import { attributeOf } from '../element/attributes.js';
import { PlashFluidElement } from '../index.js';
import { toJson } from './json.js';

/** Props that React itself reads, and that stay as they are. */
const REACTS_OWN = /^(style$|on[A-Z]|suppress[A-Z])/;
/** Attributes that say "true" or "false", where others are there or not. */
const SPELT_OUT = /^(aria-|data-|(draggable|spellCheck|contentEditable)$)/;

function nameOf(prop: string): string {
  const own = attributeOf(prop);
  const name = prop === 'className' ? 'class' : PlashFluidElement.observedAttributes.includes(own) ? own : prop;
  // In a browser, React 19 sets a property if it finds one, and so a `title` that goes would become "undefined".
  // It finds none by a name in capitals, which is the same name to an attribute.
  return globalThis.HTMLElement && name in PlashFluidElement.prototype ? name.toUpperCase() : name;
}

function textOf(prop: string, value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'boolean' && !SPELT_OUT.test(prop)) return value ? '' : undefined;
  if (prop === 'options' && typeof value === 'object') return toJson(value);
  return Array.isArray(value) ? value.map(String).join(prop === 'level' ? ' ' : ',') : `${value}`;
}

export function attributesOf(props: object): Record<string, unknown> {
  const entries = Object.entries(props).map(([prop, value]) =>
    REACTS_OWN.test(prop) ? [prop, value] : [nameOf(prop), textOf(prop, value)],
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
