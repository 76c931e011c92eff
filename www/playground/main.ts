// The playground. It reaches Plash only through the package's public API.

import { describeOptions } from '../core/index.js';
import { connectChrome } from './chrome.js';
import { type Command, connectCommands } from './commands.js';
import { fluid, inWords } from './dom.js';
import { Editor } from './editor.js';
import { chooseFile, connectFiles, savePicture, saveScene, saveState } from './files.js';
import { firstWork, keepWork } from './keeping.js';
import { showNotice } from './messages.js';
import { connectDialogs, openDialog, toggleDialog } from './panels/dialogs.js';
import { openGallery } from './panels/gallery.js';
import { connectOptions } from './panels/options.js';
import { connectReadout, showReadout } from './panels/readout.js';
import { connectShare, openShare } from './panels/share.js';
import { Stamp } from './panels/stamp.js';
import { pauseWhenStalled } from './stalls.js';
import { followCamera } from './tools/camera.js';
import { Stage } from './tools/stage.js';
import { TOOLS, type Tool, Toolbox } from './tools/toolbox.js';
import { builtInWork } from './work.js';

function stepOnce(): void {
  fluid.pause();
  fluid.step(1 / 60);
}

function toggleOptions(): Promise<void> {
  toggleDialog('options');
  return showReadout();
}

const toggleFullScreen = (): Promise<void> =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

function commandsFor(editor: Editor, toolbox: Toolbox, stage: Stage, stamp: Stamp): Record<string, Command> {
  const tools = Object.entries(TOOLS).map(([tool, { key }]): [string, Command] => [
    tool,
    { label: inWords(tool), keys: [key.toUpperCase()], run: () => toolbox.choose(tool as Tool) },
  ]);
  const travel = (way: 'undo' | 'redo') => (): void => {
    stage.release();
    editor[way]();
  };
  return {
    ...Object.fromEntries(tools),
    smaller: { label: 'Smaller brush', keys: ['['], repeats: true, run: () => toolbox.scaleBrush(0.8) },
    larger: { label: 'Larger brush', keys: [']'], repeats: true, run: () => toolbox.scaleBrush(1.25) },
    brush: { label: 'Brush size and colour', keys: ['B'], run: () => toggleDialog('brush') },
    stamp: { label: 'Add text or a picture', keys: ['A'], run: () => stamp.open() },
    undo: { label: 'Undo', keys: ['Control+Z'], repeats: true, run: travel('undo') },
    redo: { label: 'Redo', keys: ['Control+Shift+Z', 'Control+Y'], repeats: true, run: travel('redo') },
    pause: { label: 'Pause or play', keys: ['Space'], run: () => (fluid.paused ? fluid.play() : fluid.pause()) },
    step: { label: 'Single step', keys: ['.'], repeats: true, run: stepOnce },
    reset: { label: 'Reset, keeping edits', keys: ['R'], run: () => editor.restart() },
    scenes: { label: 'Scenes', keys: ['N'], run: () => openGallery(editor) },
    options: { label: 'Options', keys: ['O'], run: toggleOptions },
    full: { label: 'Full screen', keys: ['F'], run: toggleFullScreen },
    share: { label: 'Share a link', keys: ['L'], run: () => openShare(editor, 'link') },
    embed: { label: 'Embed in a page', run: () => openShare(editor, 'tag') },
    open: { label: 'Open a file', keys: ['Control+O'], run: () => chooseFile() },
    saveScene: { label: 'Save the scene', keys: ['Control+S'], run: () => saveScene(editor) },
    saveState: { label: 'Save the running state', run: () => saveState(editor) },
    savePicture: { label: 'Save a PNG', run: () => savePicture(editor) },
    restore: { label: 'Discard my edits', run: () => editor.open(builtInWork(editor.work.base as string)) },
    more: { label: 'Menu', run: () => toggleDialog('menu') },
    help: { label: 'Keyboard shortcuts', keys: ['?'], run: () => openDialog('help') },
  };
}

async function start(): Promise<void> {
  // This fails, with the reason, wherever Plash cannot run.
  await describeOptions('ink');
  const editor = new Editor(await firstWork());
  connectChrome(editor);
  const toolbox = new Toolbox(editor);
  const stamp = new Stamp(editor, toolbox);
  connectCommands(commandsFor(editor, toolbox, new Stage(editor, toolbox), stamp));
  connectDialogs();
  connectOptions(editor);
  connectReadout();
  connectShare(editor);
  connectFiles(editor, stamp);
  followCamera(editor);
  keepWork(editor);
  pauseWhenStalled(fluid, showNotice);
  fluid.addEventListener('error', (event) => {
    event.preventDefault();
    showNotice('The fluid ran into trouble', event.error);
  });
}

start().catch((error: unknown) => showNotice('The playground cannot run here', error));
