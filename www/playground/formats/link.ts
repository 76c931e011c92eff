// A scene in an address: `#scene=NAME` for a built-in one, else `#data=1.` and its JSON, deflated, in base64url.
// It all lies in the fragment, which no server sees.
import { scenes } from '../../core/index.js';
import { ownEngines } from '../../core/internals.js';
import type { Draft } from './draft.js';
import { parseScene } from './scene-file.js';

const VERSION = 1;
/** The longest address that every browser takes. */
const MAX_LENGTH = 1_000_000;
const MAX_UNPACKED = 8 * 2 ** 20;
/** A link starts without being asked, so it may claim less memory than a file. */
const MAX_PIXELS = 2048 * 2048;
/** Deflate grows at most a thousandfold, so unpacking in these pieces stops soon after the limit. */
const PIECE = 1024;

function checkPixels({ width = 1024, height = 1024 }: Draft): void {
  if (width * height > MAX_PIXELS) {
    throw new RangeError(`a link's picture may have ${MAX_PIXELS} pixels, but this one is ${width} × ${height}`);
  }
}

function checkLength(data: string): void {
  if (data.length > MAX_LENGTH)
    throw new RangeError(`a link may have ${MAX_LENGTH} characters, but this one has ${data.length}`);
}

const tooLarge = (): RangeError =>
  new RangeError(`a link's scene may have at most ${MAX_UNPACKED / 2 ** 20} MB unpacked`);

/** The fragment, without its `#`. */
export async function writeLink(scene: Draft | string): Promise<string> {
  if (typeof scene === 'string') return `scene=${encodeURIComponent(scene)}`;
  checkPixels(scene);
  const json = new Blob([JSON.stringify(scene)]);
  if (json.size > MAX_UNPACKED) throw tooLarge();
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  const data = `${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
  checkLength(data);
  return `data=${data}`;
}

async function unpack(base64: string): Promise<string> {
  const packed = Uint8Array.from(atob(base64.replaceAll('-', '+').replaceAll('_', '/')), (letter) =>
    letter.charCodeAt(0),
  );
  let sent = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      if (sent >= packed.length) return controller.close();
      controller.enqueue(packed.slice(sent, sent + PIECE));
      sent += PIECE;
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream('deflate')).getReader();
  const parts: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    parts.push(next.value);
    size += next.value.length;
    if (size > MAX_UNPACKED) {
      void reader.cancel().catch(() => {});
      throw tooLarge();
    }
  }
  return new Blob(parts).text();
}

/** The scene or the built-in name that a fragment holds, which the core has accepted; undefined if it holds neither. */
export async function readLink(fragment: string): Promise<Draft | string | undefined> {
  const parts = new URLSearchParams(fragment.replace(/^#/, ''));
  const [name, data] = [parts.get('scene'), parts.get('data')];
  if (data === null) {
    // The core's refusal suggests the nearest name.
    if (name !== null && !Object.hasOwn(scenes, name)) await ownEngines.check(name);
    return name ?? undefined;
  }
  checkLength(data);
  // Mail wraps long lines, and a sentence's full stop sticks to a link.
  const [, version, base64 = ''] = /^(\d{1,9})\.([\w-]*)[.,;:!?)>]*$/.exec(data.replace(/\s/g, '')) ?? [];
  if (Number(version) > VERSION) {
    throw new RangeError(`the link has version ${version}, but this Plash reads up to ${VERSION}: update it`);
  }
  const json = await unpack(Number(version) === VERSION ? base64 : '!').catch((cause: unknown) => {
    throw cause instanceof RangeError
      ? cause
      : new TypeError('the link is cut off or damaged: ask for it again', { cause });
  });
  const { scene, check } = await parseScene(json);
  checkPixels(scene);
  await check();
  return scene;
}
