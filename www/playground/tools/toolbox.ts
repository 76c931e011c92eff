// The choice of tool, and the brush's size and colour.

import { clamp } from '../../core/clamp.js';
import { describeOptions } from '../../core/index.js';
import type { Capabilities } from '../../generated/engines.js';
import { find, icon, inWords, make } from '../dom.js';
import type { Editor } from '../editor.js';
import { withOptions } from '../edits.js';
import type { Draft } from '../formats/draft.js';
import { showHint } from '../messages.js';
import { engineOf, paletteOf } from '../scene.js';
import { type ToolPresets, USUAL_PRESETS } from './presets.js';

interface ToolFacts {
  key: string;
  suits(engine: Capabilities): boolean;
  hint: string;
  /** Its name and its hint on a surface that is seen from above, and its hint in a tank. */
  onSurface?: [name: string, hint: string];
  inTank?: string;
  /** In picture heights. The tools without one use the option `brushRadius`. */
  radius?: number;
}

const isFlat = ({ camera }: Capabilities): boolean => !camera;
const hasWalls = ({ walls }: Capabilities): boolean => walls;

const hasObject = (type: string) => (engine: Capabilities) => engine.objects.includes(type);

export const TOOLS = {
  pour: {
    key: 'p',
    suits: () => true,
    hint: 'Drag to pour',
    onSurface: ['Drop', 'Press for a drop, or drag for a wake'],
    inTank: 'Press or hold in the air of the tank to pour',
  },
  stir: {
    key: 's',
    suits: (engine) => (isFlat(engine) ? !engine.surface : engine.inertia),
    hint: 'Drag to stir, without adding any',
  },
  turn: { key: 'q', suits: ({ camera }) => camera, hint: 'Drag to turn it, and scroll to zoom' },
  move: { key: 'v', suits: isFlat, hint: 'Press anything to select it. Drag it to move it, or a corner to resize it' },
  wall: { key: 'w', suits: hasWalls, hint: 'Drag to draw a wall', radius: 0.008 },
  erase: {
    key: 'e',
    suits: (engine) => isFlat(engine) || engine.inertia,
    hint: 'Drag over anything to erase it',
    inTank: 'Press a body to take it out',
    radius: 0.03,
  },
  tap: {
    key: 't',
    suits: isFlat,
    hint: 'Press to add a tap and drag to aim it. Press one to turn it off or on',
    onSurface: ['Source', 'Press to add a source of waves. Press one to turn it off or on'],
    radius: 0.02,
  },
  drain: {
    key: 'd',
    suits: (engine) => hasWalls(engine) && hasObject('drain')(engine),
    hint: 'Press to add a drain. Press one to turn it off or on',
    radius: 0.04,
  },
  gate: { key: 'g', suits: hasWalls, hint: 'Drag to draw a gate. Press one to open or shut it', radius: 0.01 },
  body: {
    key: 'j',
    suits: hasObject('body'),
    hint: 'Press to drop a body, or drag to aim and throw it',
    inTank: 'Press to drop a body in',
    radius: 0.055,
  },
  joint: {
    key: 'k',
    suits: hasObject('joint'),
    hint: 'Press a body to pin it, or drag from one to tie a rope or a spring',
  },
  sensor: { key: 'u', suits: hasObject('sensor'), hint: 'Drag out a sensor, to see how full that place is' },
  probe: { key: 'i', suits: hasObject('sensor'), hint: 'Point to read the pressure, and press to leave a probe' },
  heater: {
    key: 'h',
    suits: hasObject('heater'),
    hint: 'Press to add a heater, which makes wax rise. Press one to turn it off or on',
    radius: 0.08,
  },
} satisfies Record<string, ToolFacts>;

export type Tool = keyof typeof TOOLS;

export const SWATCHES = {
  Pink: '#ff1f6b',
  Orange: '#ffa914',
  Green: '#14f08c',
  Cyan: '#00d9ff',
  Blue: '#1f5bff',
  Violet: '#9b2bff',
  White: '#ffffff',
};
const [SMALLEST, LARGEST] = [0.002, 0.25];

const wheel = (colors: readonly string[]): string => `conic-gradient(${[...colors, colors[0]].join()})`;

function offers(scene: Draft, tool: Tool): boolean {
  // The simple rule has no velocity to stir.
  return (TOOLS[tool] as ToolFacts).suits(engineOf(scene)) && !(tool === 'stir' && scene.options?.pressure === false);
}

export class Toolbox extends EventTarget {
  tool: Tool = 'pour';
  /** Without one, the scene's own colours are used. */
  #color: string | undefined;
  presets = USUAL_PRESETS;
  readonly #editor: Editor;
  readonly #radii: Partial<Record<Tool, number>> = {};
  readonly #radios = new Map<Tool, HTMLInputElement>();
  readonly #slider = find<HTMLInputElement>('#brush-size');
  #usual = { radius: 0.05, colors: ['#fff'] as readonly string[] };

  constructor(editor: Editor) {
    super();
    this.#editor = editor;
    for (const [tool, { key }] of Object.entries(TOOLS) as [Tool, ToolFacts][]) {
      const radio = make('input', { type: 'radio', name: 'tool', value: tool, 'aria-keyshortcuts': key });
      radio.addEventListener('change', () => this.choose(tool));
      find('#tools').append(make('label', {}, radio, icon(tool), make('span')));
      this.#radios.set(tool, radio);
    }
    this.#addSwatches();
    this.#slider.addEventListener('input', () =>
      this.#setRadius(SMALLEST * (LARGEST / SMALLEST) ** (this.#slider.valueAsNumber / 100)),
    );
    this.#slider.addEventListener('change', () => editor.commit());
    editor.on('change', () => this.#show());
    editor.on('open', async () => {
      const { engine } = editor.scene;
      // A scene's first hint is for a visitor with nothing in hand.
      [this.tool, this.presets] = ['pour', USUAL_PRESETS];
      const [{ brushRadius }, colors] = await Promise.all([describeOptions(engine), paletteOf({ engine })]);
      this.#usual = { radius: brushRadius?.default as number, colors };
      this.#show();
    });
  }

  get radius(): number {
    const own = this.#radii[this.tool] ?? (TOOLS[this.tool] as ToolFacts).radius;
    return own ?? this.#editor.scene.options?.brushRadius ?? this.#usual.radius;
  }

  /** Only where it can be seen and chosen. */
  get color(): string | undefined {
    return engineOf(this.#editor.scene).color ? this.#color : undefined;
  }

  /** The scene's own colours. */
  get palette(): readonly string[] {
    return this.#editor.scene.options?.colors ?? this.#usual.colors;
  }

  choose(tool: Tool): void {
    if (!offers(this.#editor.scene, tool)) return;
    this.tool = tool;
    const [{ hint, onSurface, inTank }, { surface, camera }]: [ToolFacts, Capabilities] = [
      TOOLS[tool],
      engineOf(this.#editor.scene),
    ];
    showHint((surface && onSurface?.[1]) || (camera && inTank) || hint);
    this.#show();
    this.#radios.get(tool)?.parentElement?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  preset(patch: Partial<ToolPresets>): void {
    this.presets = { ...this.presets, ...patch };
    this.#show();
  }

  scaleBrush(factor: number): void {
    this.#setRadius(clamp(this.radius * factor, SMALLEST, LARGEST));
    this.#editor.commit();
  }

  #setRadius(exact: number): void {
    const radius = Number(exact.toPrecision(2));
    if ('radius' in TOOLS[this.tool]) this.#radii[this.tool] = radius;
    else this.#editor.preview(withOptions(this.#editor.scene, { brushRadius: radius }));
    this.#show();
  }

  #addSwatches(): void {
    const custom = make('input', { type: 'color', value: '#ff7a45', 'aria-label': 'Any colour', title: 'Any colour' });
    const pick = (color: string | undefined, isCustom: boolean): void => {
      this.#color = color;
      custom.classList.toggle('chosen', isCustom);
      if (isCustom) for (const radio of radios) radio.checked = false;
      this.#show();
    };
    const radios = Object.entries({ "The scene's colours": undefined, ...SWATCHES }).map(([name, color]) => {
      const radio = make('input', { type: 'radio', name: 'color', 'aria-label': name });
      const label = make('label', { title: name }, radio);
      radio.checked = !color;
      radio.addEventListener('change', () => pick(color, false));
      label.style.background = color ?? '';
      find('#swatches').append(label);
      return radio;
    });
    for (const type of ['input', 'click']) custom.addEventListener(type, () => pick(custom.value, true));
    find('#swatches').append(custom);
  }

  #show(): void {
    const { scene } = this.#editor;
    if (!offers(scene, this.tool)) this.tool = 'pour';
    for (const [tool, radio] of this.#radios) {
      radio.checked = tool === this.tool;
      const { key, onSurface }: ToolFacts = TOOLS[tool];
      const [label, name] = [
        radio.parentElement as HTMLElement,
        (engineOf(scene).surface && onSurface?.[0]) || inWords(tool),
      ];
      Object.assign(label, { hidden: !offers(scene, tool), title: `${name} (${key.toUpperCase()})` });
      if (label.lastChild && label.textContent !== name) label.lastChild.textContent = name;
    }
    this.#slider.value = `${(100 * Math.log(this.radius / SMALLEST)) / Math.log(LARGEST / SMALLEST)}`;
    // The other engines draw all their fluid in one colour.
    const isColored = engineOf(scene).color;
    find('#swatches').hidden = !isColored;
    find('#swatches label').style.background = wheel(this.palette);
    find('#brush-dot').style.background = this.color ?? wheel(this.palette);
    this.dispatchEvent(new Event('change'));
  }
}
