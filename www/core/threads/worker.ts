// The worker's script. It holds the simulations of a page's elements, and runs the calls that it is sent.
import { FrameReader } from '../frame-reader.js';
import { instantiate, noticeTrap, type Runtime } from '../runtime.js';
import { Simulation } from '../simulation.js';
import { type Frame, type Sliced, Stepper, type VideoBackdrop } from '../stepper.js';
import type { Field } from '../types.js';
import { type Batch, HEARTBEAT_MS, packError, type Reply } from './protocol.js';

/** How long one simulation may work before the others get a turn. */
const TURN_MS = 25;

interface Client {
  stepper?: Stepper;
  /** Resolves when its batches so far have been answered. */
  queue: Promise<void>;
  isEnded?: boolean;
}

const clients = new Map<number, Client>();
const replies: Reply[] = [];
let lastWord = 0;

/** The page draws a bitmap for a small part of what `putImageData` costs it. */
function packer(): (image: ImageData) => ImageBitmap {
  const canvas = new OffscreenCanvas(1, 1);
  // This keeps it off the GPU, whose contexts can be lost.
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  return (image) => {
    if (canvas.width !== image.width) canvas.width = image.width;
    if (canvas.height !== image.height) canvas.height = image.height;
    context.putImageData(image, 0, 0);
    return canvas.transferToImageBitmap();
  };
}

function videoReader(simulation: Simulation): (backdrop: VideoBackdrop) => void {
  const reader = new FrameReader();
  return ({ frame, placement }) => {
    try {
      simulation.setField('backdrop', reader.read(frame, placement, simulation.width, simulation.height).data);
    } finally {
      // floor: only a browser that has such frames sends one.
      frame.close();
    }
  };
}

function* run(runtime: Runtime, client: Client, call: Batch['calls'][number]): Sliced<unknown> {
  if (call[0] === 'create' || call[0] === 'load') {
    const simulation = new Simulation(runtime, runtime.bindings.Core[call[0]](call[1] as never));
    client.stepper = new Stepper(simulation, packer(), videoReader(simulation));
  } else if (client.stepper) return yield* client.stepper.run(call);
}

/** The large part of an answer, which moves to the page with no copy. */
function bulkOf(value: unknown): Transferable[] {
  const { picture, data = value } = (value ?? {}) as Partial<Frame & Field>;
  return picture ? [picture] : ArrayBuffer.isView(data) ? [data.buffer] : [];
}

/** Sends the replies that wait. */
function speak(): void {
  const transfer = replies.flatMap(({ value }) => bulkOf(value));
  const [first, ...more] = replies.splice(0);
  lastWord = performance.now();
  if (first) postMessage({ ...first, more }, { transfer });
}

/** Lets the messages that have come be heard. A timer would be slowed down. */
function giveWay(): Promise<void> {
  if (performance.now() - lastWord > HEARTBEAT_MS) replies.push({ errors: [] });
  if (replies.length) speak();
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** `message` counts the batches that came together and have yet to be answered. Their replies go back together. */
async function answer(
  runtime: Runtime,
  client: Client,
  { id, calls }: Batch,
  message: { left: number },
): Promise<void> {
  const reply: Reply = { id, errors: [] };
  let turnEnds = performance.now() + TURN_MS;
  for (const [index, call] of calls.entries()) {
    try {
      const work = run(runtime, client, call);
      for (let done = false; !done && (!client.isEnded || call[0] === 'destroy'); ) {
        if (performance.now() > turnEnds) turnEnds = await giveWay().then(() => performance.now() + TURN_MS);
        else ({ done = false, value: reply.value } = work.next());
      }
    } catch (error) {
      reply.errors.push([index, packError(noticeTrap(runtime, error) as Error)]);
      if (runtime.trap) break;
    }
  }
  replies.push(reply);
  if (!--message.left || runtime.trap) speak();
}

function take(runtime: Runtime, batch: Batch, message: { left: number }): void {
  const client = clients.get(batch.id) ?? { queue: Promise.resolve() };
  client.isEnded = batch.calls[0]?.[0] === 'destroy';
  if (client.isEnded) clients.delete(batch.id);
  else clients.set(batch.id, client);
  // What no reply can carry must reach the page as the worker's own error, which a rejection would not.
  client.queue = client.queue.then(() => answer(runtime, client, batch, message)).catch(reportError);
}

self.onmessage = async ({ data }: MessageEvent<WebAssembly.Module>) => {
  const reply: Reply = { errors: [] };
  try {
    const runtime = await instantiate(data);
    // A browser that cannot draw here says so now, while the page can still do without the worker.
    packer()(new ImageData(1, 1)).close();
    self.onmessage = (event: MessageEvent<Batch>) => {
      const batches = [event.data, ...(event.data.more ?? [])];
      const message = { left: batches.length };
      for (const batch of batches) take(runtime, batch, message);
    };
    reply.value = URL.createObjectURL(new Blob());
  } catch (error) {
    reply.errors.push([0, packError(error as Error)]);
  }
  postMessage(reply);
};

self.onmessageerror = () => {
  throw new Error('a message could not be read');
};
