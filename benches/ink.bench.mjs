import { createSimulation } from '../dist/core.js';
import { fullFrame, PLAIN, smallStroke } from './ink-workloads.mjs';
import { measure, memoryRow, row, speedRow, wasmMegabytes } from './table.mjs';

const plain = await measure(() => fullFrame(createSimulation, PLAIN));
speedRow('ink, 1024×576, plain', plain, 12);
speedRow('ink, default shading and bloom', await measure(() => fullFrame(createSimulation)), 8);
memoryRow('ink, wasm memory at 1024×576', 24);
const megabytes = wasmMegabytes();

const full = await measure(() => fullFrame(createSimulation), 20);
const stroke = await measure(() => smallStroke(createSimulation), 20);
const share = full.speed / stroke.speed;
row(
  'ink, one small stroke, as a share of the full picture',
  `${share.toFixed(2)} (${stroke.ms.toPrecision(3)} ms)`,
  '0.5',
  share <= 0.5,
);

const large = await measure(() => fullFrame(createSimulation, PLAIN, [3240, 1820]), 10, 3);
const pixels = (3240 * 1820) / (1024 * 576);
const [time, memory] = [plain.speed / large.speed / pixels, wasmMegabytes() / megabytes / pixels];
row('ink at ten times the pixels: time per pixel', `${time.toFixed(2)}×`, '1.5×', time <= 1.5);
row('ink at ten times the pixels: memory per pixel', `${memory.toFixed(2)}×`, '1.5×', memory <= 1.5);
