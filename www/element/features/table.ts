// Every feature of the element. Where several imply a scene, the first counts.
import { backdrop } from './backdrop/index.js';
import { capture } from './capture/index.js';
import { container } from './container/index.js';
import { effects } from './effects/index.js';
import type { Definition } from './feature.js';
import { floats } from './floats/index.js';
import { gauge } from './gauge/index.js';
import { grain } from './grain/index.js';
import { label } from './label/index.js';
import { motion } from './motion/index.js';
import { naming } from './naming/index.js';
import { obstacles } from './obstacles/index.js';
import { picture } from './picture/index.js';
import { pointerIgnore } from './pointer-ignore/index.js';
import { tool } from './tool/index.js';

const OF_THE_PAGE = [obstacles, container, floats, motion, picture, backdrop, pointerIgnore] as const;
const TABLE = [gauge, label, naming, ...OF_THE_PAGE, tool, grain, effects, capture] as const;

export const FEATURES: readonly Definition[] = TABLE;

type PropertiesOf<Rows> = Rows extends readonly [Definition<infer First>, ...infer Rest]
  ? First & PropertiesOf<Rest>
  : unknown;
export type FeatureProperties = PropertiesOf<typeof TABLE>;
