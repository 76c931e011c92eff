// Records the picture as a video clip.
import { download, find, fluid } from './dom.js';
import type { Editor } from './editor.js';
import { showHint, showNotice } from './messages.js';
import { fileName } from './work.js';

/** The first of these that the browser can write. H.264 plays in the most places. */
const FORMATS = ['video/mp4;codecs=avc1', 'video/webm;codecs=vp8', 'video/webm', 'video/mp4'];
const BITS_PER_SECOND = 8_000_000;
/** A clip is held in memory until it is saved. */
const LONGEST_SECONDS = 180;

export class Recording {
  readonly #editor: Editor;
  #recorder: MediaRecorder | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
    // Another scene has another size, which a clip cannot change to.
    editor.on('open', () => this.#recorder?.stop());
    // The clip is only in memory until it is stopped.
    addEventListener('beforeunload', (event) => this.#recorder && event.preventDefault());
  }

  toggle(): void {
    if (this.#recorder) this.#recorder.stop();
    else this.#start();
  }

  #start(): void {
    const mimeType = FORMATS.find((format) => globalThis.MediaRecorder?.isTypeSupported(format));
    if (!mimeType) throw new Error('this browser cannot record video');
    const name = fileName(this.#editor.work, mimeType.includes('mp4') ? 'mp4' : 'webm');
    const stream = fluid.captureStream();
    const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_PER_SECOND });
    const [parts, start]: [Blob[], number] = [[], performance.now()];
    const tick = (): void => {
      const seconds = Math.floor((performance.now() - start) / 1000);
      find('#recording-time').textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, '0')}`;
      if (seconds >= LONGEST_SECONDS) recorder.stop();
    };
    recorder.addEventListener('dataavailable', ({ data }) => parts.push(data));
    recorder.addEventListener('error', (event) => showNotice('The recording broke off', (event as ErrorEvent).error));
    // It follows an error too, so whatever was recorded is saved.
    recorder.addEventListener('stop', () => {
      clearInterval(clock);
      for (const track of stream.getTracks()) track.stop();
      this.#recorder = undefined;
      find('#recording').hidden = true;
      const clip = new Blob(parts);
      if (!clip.size) return showNotice('Nothing was recorded: the clip was stopped before its first frame');
      download(name, clip, mimeType);
      showHint(`Saved ${name}`);
    });
    recorder.start();
    const clock = setInterval(tick, 250);
    tick();
    this.#recorder = recorder;
    find('#recording').hidden = false;
  }
}
