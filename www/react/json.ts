// Scenes and options as the JSON that means the same to the core.

/** A mask's bytes, in the form that JSON has for them. */
function hexRuns(bytes: Uint8Array): string {
  const runs: string[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    while (bytes[end] === bytes[start]) end++;
    runs.push(`${bytes[start]?.toString(16).padStart(2, '0')}*${end - start}`);
  }
  return runs.join(' ');
}

const withSortedKeys = (object: object): object =>
  Object.fromEntries(Object.entries(object).sort(([one], [other]) => (one < other ? -1 : 1)));

/** With `sortsKeys`, equal objects give the same text, in whatever order they were written. */
export const toJson = (data: object, sortsKeys = false): string =>
  JSON.stringify(data, function (this: Record<string, unknown>, key, value: unknown) {
    // A Buffer has been through its own `toJSON` by now.
    const original = this[key];
    if (ArrayBuffer.isView(original)) return hexRuns(original as Uint8Array);
    // As `null` it would silently stand for the default. As text it is refused by name.
    if (typeof value === 'number' && !Number.isFinite(value)) return `${value}`;
    return sortsKeys && value && typeof value === 'object' && !Array.isArray(value) ? withSortedKeys(value) : value;
  });
