// HTML as plain data, so that one tree is both shown and handed out.

/** An attribute that is `true` stands alone, and one that is `false` or absent is left out. */
export type Attributes = Record<string, string | boolean | undefined>;
export type Markup = [tag: string, attributes: Attributes, ...children: (Markup | string)[]];

const escaped = (text: string, signs: RegExp): string => text.replace(signs, (sign) => `&#${sign.charCodeAt(0)};`);

/** JSON reads better between single quotes. */
export const quoted = (value: string): string =>
  value.includes('"') ? `'${escaped(value, /[&'<>]/g)}'` : `"${escaped(value, /[&<>]/g)}"`;

export const statedIn = (attributes: Attributes): [name: string, value: string][] =>
  Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : [[name, value === true ? '' : value]],
  );

export function spelled(markup: Markup | string, indent = ''): string {
  if (typeof markup === 'string') return escaped(markup, /[&<>]/g);
  const [tag, attributes, ...children] = markup;
  const pairs = statedIn(attributes).map(([name, value]) =>
    attributes[name] === true ? name : `${name}=${quoted(value)}`,
  );
  const start = `<${[tag, ...pairs].join(' ')}>`;
  if (tag === 'img') return start;
  const isBlock = children.length > 0 && ['div', 'plash-fluid'].includes(tag);
  const inner = children.map((child) => (isBlock ? `\n${indent}  ${spelled(child, `${indent}  `)}` : spelled(child)));
  return `${start}${inner.join('')}${isBlock ? `\n${indent}` : ''}</${tag}>`;
}
