// The playground. It reaches Plash only through the package's public API.

import { connectChrome } from './chrome.js';
import { type Command, connectCommands } from './commands.js';
import { fluid, inWords } from './dom.js';
import { Editor } from './editor.js';
import { chooseFile, connectFiles, saveScene } from './files.js';
import { prepareRuns } from './formats/runs.js';
import { demonstrate, offerLiquid } from './invitation.js';
import { firstWork, keepWork } from './keeping.js';
import { Makers } from './makers/index.js';
import { showNotice } from './messages.js';
import { connectDialogs, openDialog, toggleDialog } from './panels/dialogs.js';
import { openGallery } from './panels/gallery.js';
import { connectOptions } from './panels/options.js';
import { connectReadout, showReadout } from './panels/readout.js';
import { connectShare, openShare } from './panels/share.js';
import { connectSnapshot, openSnapshot } from './panels/snapshot.js';
import { Stamp } from './panels/stamp.js';
import { keepRecent } from './recent.js';
import { Recording } from './recording.js';
import { pauseWhenStalled } from './stalls.js';
import { saveState } from './states.js';
import { followWheel } from './tools/camera.js';
import { connectDial } from './tools/dial.js';
import { Selection } from './tools/selection.js';
import { Stage } from './tools/stage.js';
import { TOOLS, type Tool, Toolbox } from './tools/toolbox.js';
import { connectTray } from './tools/tray.js';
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

interface Parts {
  editor: Editor;
  toolbox: Toolbox;
  selection: Selection;
  stamp: Stamp;
  makers: Makers;
}

function commandsFor({ editor, toolbox, selection, stamp, makers }: Parts, stage: Stage): Record<string, Command> {
  const recording = new Recording(editor);
  const scale = (factor: number) => (): void =>
    selection.object ? selection.scale(factor) : toolbox.scaleBrush(factor);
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
    smaller: { label: 'Smaller brush or selection', keys: ['['], repeats: true, run: scale(0.8) },
    larger: { label: 'Larger brush or selection', keys: [']'], repeats: true, run: scale(1.25) },
    remove: {
      label: 'Delete the selection',
      keys: ['Delete', 'Backspace'],
      run: () => {
        stage.release();
        selection.remove();
      },
    },
    brush: { label: 'Brush size and colour', keys: ['B'], run: () => toggleDialog('brush') },
    stamp: { label: 'Add text or a picture', keys: ['A'], run: () => stamp.open() },
    undo: { label: 'Undo', keys: ['Control+Z'], repeats: true, run: travel('undo') },
    redo: { label: 'Redo', keys: ['Control+Shift+Z', 'Control+Y'], repeats: true, run: travel('redo') },
    pause: { label: 'Pause or play', keys: ['Space'], run: () => (fluid.paused ? fluid.play() : fluid.pause()) },
    step: { label: 'Single step', keys: ['.'], repeats: true, run: stepOnce },
    reset: { label: 'Reset, keeping edits', keys: ['R'], run: () => editor.restart() },
    scenes: { label: 'Scenes', keys: ['N'], run: () => openGallery(editor, (name) => makers.open(name)) },
    options: { label: 'Options', keys: ['O'], run: toggleOptions },
    full: { label: 'Full screen', keys: ['F'], run: toggleFullScreen },
    share: { label: 'Share a link', keys: ['L'], run: () => openShare(editor, 'link') },
    embed: { label: 'Embed in a page', run: () => openShare(editor, 'tag') },
    open: { label: 'Open a file', keys: ['Control+O'], run: () => chooseFile() },
    saveScene: { label: 'Save the scene', keys: ['Control+S'], run: () => saveScene(editor) },
    saveState: { label: 'Save the running state', run: () => saveState(editor) },
    savePicture: { label: 'Save a PNG', run: () => openSnapshot(editor) },
    record: { label: 'Start or stop recording', keys: ['C'], run: () => recording.toggle() },
    background: { label: 'Make a background', run: () => makers.open('background') },
    gauge: { label: 'Make a gauge', run: () => makers.open('gauge') },
    water: { label: 'Put water on a photo', run: () => makers.open('photo') },
    photo: { label: 'Distort a photo', run: () => chooseFile('image/*', true) },
    restore: { label: 'Discard my edits', run: () => editor.open(builtInWork(editor.work.base as string)) },
    more: { label: 'Menu', run: () => toggleDialog('menu') },
    help: { label: 'Keyboard shortcuts', keys: ['?'], run: () => openDialog('help') },
  };
}

async function start(): Promise<void> {
  await prepareRuns();
  const isFrontDoor = !location.hash && !history.state;
  const editor = new Editor(await firstWork());
  connectChrome(editor);
  const toolbox = new Toolbox(editor);
  const selection = new Selection(editor);
  const parts = { editor, toolbox, selection, stamp: new Stamp(editor, toolbox), makers: new Makers() };
  connectCommands(commandsFor(parts, new Stage(editor, toolbox, selection)));
  connectTray(editor, toolbox, selection);
  connectDial(editor);
  connectSnapshot(editor);
  connectDialogs();
  connectOptions(editor);
  connectReadout();
  connectShare(editor);
  connectFiles(parts);
  followWheel(editor);
  keepWork(editor);
  keepRecent(editor);
  demonstrate(editor);
  if (isFrontDoor) offerLiquid(editor);
  pauseWhenStalled(fluid, showNotice);
  fluid.addEventListener('error', (event) => {
    event.preventDefault();
    showNotice('The fluid ran into trouble', event.error);
  });
}

start().catch((error: unknown) => showNotice('The playground cannot run here', error));
