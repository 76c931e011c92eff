// Starts a worker, and makes sure that it works.
import { workerScript } from '../../generated/worker-script.js';
import { isA, refuse } from '../checks.js';
import type { Wasm } from '../wasm.js';
import type { Reply } from './protocol.js';

/** How long a worker may take to load and to answer. */
const START_MS = 5000;

let source: string | URL | undefined;
/** Whether the last worker failed to start. Each try that a policy refuses is a report to the page's owner. */
let failed = false;

/** Says where `plash/worker.js` is served, for a page whose policy allows only its own workers. Call it before the first element starts. */
export function setWorkerSource(url: string | URL): void {
  const isAddress = typeof url === 'string' || isA('URL', url) || isA('TrustedScriptURL', url);
  source = isAddress ? url : refuse('url', 'text or a URL', url);
  failed = false;
}

/** @internal */
export const mayStart = (): boolean => !failed;

/** @internal The worker could not start, or has died. */
export class WorkerError extends Error {}

/** @internal */
export interface Started {
  worker: Worker;
  /** The address of a blob that the worker has made, which lasts exactly as long as the worker does. */
  pulse: string;
}

/** @internal A worker that is busy, or paused in a debugger, is as silent as a dead one, but still has its blob. */
export async function isGone({ pulse }: Started): Promise<boolean> {
  const own = URL.createObjectURL(new Blob());
  const [control, found] = await Promise.allSettled([fetch(own), fetch(pulse)]);
  URL.revokeObjectURL(own);
  // A policy that lets no blob be fetched leaves it in doubt.
  return control.status === 'fulfilled' && found.status === 'rejected';
}

function handshake(worker: Worker, wasm: Promise<WebAssembly.Module>): Promise<string> {
  let timer = 0;
  return new Promise<string>((resolve, reject) => {
    worker.onerror = (event) => {
      // It would go on to the window, as an uncaught error.
      event.preventDefault();
      reject(new Error(event.message || 'its script was refused or not found'));
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      const error = data?.errors ? data.errors[0]?.[1] : new Error("its script is not Plash's");
      if (error) reject(error);
      else resolve(data.value as string);
    };
    const send = (compiled: WebAssembly.Module): void => {
      worker.postMessage(compiled);
      // The second timer lets in an answer that waited behind a long task of the page's.
      timer = setTimeout(() => {
        timer = setTimeout(reject, 100, new Error('it does not answer'));
      }, START_MS);
    };
    wasm.then(send).catch(reject);
  }).finally(() => clearTimeout(timer));
}

/** @internal */
export async function startWorker(file: Wasm): Promise<Started> {
  const wasm = file.module();
  let worker: Worker | undefined;
  let address = source;
  try {
    // A classic script in a blob is the one kind that starts from a CDN, from file:// and in every browser.
    address ??= URL.createObjectURL(new Blob([workerScript], { type: 'text/javascript' }));
    worker = new Worker(address, { name: 'Plash' });
    const pulse = await handshake(worker, wasm);
    failed = false;
    return { worker, pulse };
  } catch (cause) {
    worker?.terminate();
    // If the wasm is at fault, that is the error to give.
    await wasm;
    failed = true;
    const advice = source ? `Check ${source}` : "Allow blob: in the policy's worker-src, or call setWorkerSource(url)";
    throw new WorkerError(`Plash could not start its worker: ${(cause as Error).message}. ${advice}.`, { cause });
  } finally {
    if (address !== source) URL.revokeObjectURL(address as string);
  }
}
