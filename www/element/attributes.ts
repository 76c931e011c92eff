// What an attribute may hold, and reading one by that rule.

export interface Rule {
  /** For the message, as in "a selector". */
  allowed: string;
  accepts(text: string, element: Element): boolean;
  /** The first is the default. */
  choices?: readonly string[];
  /** What goes between the items of a list that its property is set to. The default is a comma. */
  separator?: string;
}

export const TEXT: Rule = { allowed: 'text', accepts: () => true };

/** Its property is a boolean. */
export const FLAG: Rule = { ...TEXT };

export const SELECTOR: Rule = {
  allowed: 'a selector',
  accepts(text, element) {
    try {
      element.matches(text);
      return true;
    } catch {
      return false;
    }
  },
};

export const oneOf = (choices: readonly string[]): Rule => ({
  allowed: `one of ${choices.join(', ')}`,
  accepts: (text) => choices.includes(text),
  choices,
});

/** A number as programs and people write it, with a point or a comma. NaN for `1,234`, which could be either of two. */
export function parseNumber(text: string): number {
  const plain = text.trim().replace('\u2212', '-');
  const isClear = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(plain) && !/^\W?[1-9]\d{0,2},\d{3}$/.test(plain);
  return isClear ? Number(plain.replace(',', '.')) : Number.NaN;
}

export const attributeOf = (property: string): string =>
  property.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** An attribute's text, or '' if it has none that the rule accepts. */
export function accepted(element: Element, name: string, rule: Rule): string {
  const text = element.getAttribute(name);
  return text && rule.accepts(text, element) ? text : '';
}

/** React 18 writes `false` as text. */
export const isOn = (value: unknown): boolean => value === '' || (Boolean(value) && value !== 'false');

export function parseJson<Parsed>(name: string, text: string): Parsed {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new TypeError(`${name} must be JSON: ${(cause as Error).message}`, { cause });
  }
}

/** The text of the child that holds a scene. */
export const sceneScript = (element: Element): string | undefined =>
  element.querySelector(':scope>script[type="application/json"]')?.textContent;
