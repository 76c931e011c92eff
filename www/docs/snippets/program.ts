// What the kinds of snippet are, and what runs one.

/** `snippetKind` in tools/lib/pages/docs/code.mjs decides which a block is. */
export type Kind = 'page' | 'scene' | 'core';

export interface Output {
  print(line: string): void;
  fail(message: string): void;
}

/** Runs code in `stage`, until `signal` aborts. */
export type Runner = (code: string, stage: HTMLElement, output: Output, signal: AbortSignal) => void | Promise<void>;

export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by);

export const IMPORT = /^import\s+(?:([^'"]+?)\s+from\s+)?['"]plash(?:\/\w+)?['"];?\n*/gm;

/** The same code for a page that has the one-file script, where the package is the global `Plash`. */
export const withGlobal = (code: string): string =>
  code.replace(IMPORT, (_, names?: string) =>
    names ? `const ${names.replace(/^\* as /, '').replaceAll(' as ', ': ')} = Plash;\n` : '',
  );

export const messageOf = (error: unknown): string => (error as Error | undefined)?.message ?? `${error}`;

/** A line of `console.log`. Long arrays are cut short, and numbers are rounded. */
export function printed(values: unknown[]): string {
  const show = (value: unknown, depth: number): string => {
    if (typeof value === 'number') return `${Number.isInteger(value) ? value : Number(value.toPrecision(4))}`;
    if (typeof value === 'string') return depth ? `'${value}'` : value;
    if (typeof value !== 'object' || !value || 'stack' in value) return String(value);
    if (depth > 3) return '…';
    if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      const items: unknown[] = Array.prototype.slice.call(value, 0, 13);
      return `[${items.map((item, at) => (at < 12 ? show(item, depth + 1) : '…')).join(', ')}]`;
    }
    return `{ ${Object.entries(value)
      .map(([key, item]) => `${key}: ${show(item, depth + 1)}`)
      .join(', ')} }`;
  };
  return values.map((value) => show(value, 0)).join(' ');
}
