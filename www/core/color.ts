// The core's form of a colour: hex with 3, 4, 6 or 8 digits, or `transparent`.

/** @internal The colour as 0xRRGGBBAA, or NaN for any other form. It allocates nothing, since every splat comes here. */
export function packColor(color: unknown): number {
  if (color === 'transparent') return 0;
  if (typeof color !== 'string' || !/^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(color)) return Number.NaN;
  const isShort = color.length < 7;
  let packed = 0;
  for (let index = 1; index < color.length; index++) {
    const digit = Number.parseInt(color.charAt(index), 16);
    packed = isShort ? packed * 256 + digit * 17 : packed * 16 + digit;
  }
  return color.length % 3 === 1 ? packed * 256 + 255 : packed;
}

/** @internal Red, green, blue and alpha bytes as hex, which leaves out the alpha of an opaque colour. */
export function hexColor(bytes: Iterable<number>): string {
  const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0'));
  return `#${digits.slice(0, digits[3] === 'ff' ? 3 : 4).join('')}`;
}

/** @internal */
export const unpackColor = (packed: number): number[] => [24, 16, 8, 0].map((shift) => (packed >>> shift) & 255);
