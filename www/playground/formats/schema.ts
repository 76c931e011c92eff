// The JSON Schema of a scene. Its options come from the core's own descriptions.
import { describeOptions, type Engine, type OptionDescription } from '../../core/index.js';
import { OBJECT_LISTS } from './object-rules.js';
import { COLOR, choice, flag, integer, type Keys, list, map, number, pickedBy, type Rule, text } from './rules.js';

const TOP: Keys = {
  $schema: text('Where an editor finds this schema. Plash ignores it.'),
  version: integer(1, 1, 'The version of the scene format.'),
  engine: text(),
  width: integer(1, 8192, "The picture's width in pixels."),
  height: integer(1, 8192, "The picture's height in pixels."),
  seed: integer(0, 2 ** 32 - 1, 'The same seed gives the same run. Without one, each run differs.'),
};

function optionRule({ type, default: usual, min = 0, max = 0, choices = [], restarts }: OptionDescription): Rule {
  const count = Array.isArray(usual) ? usual.length : 0;
  const rule = {
    number: number(min, max),
    integer: integer(min, max),
    integers: list(integer(min, max), count, count),
    boolean: flag(),
    choice: choice(choices),
    color: COLOR,
    colors: list(COLOR, 1, 64),
  }[type];
  return { ...rule, default: usual ?? undefined, ...(restarts && { description: 'Changing it restarts.' }) };
}

export async function sceneSchema(): Promise<Rule & { $schema: string; title: string }> {
  const engines: Keys = {};
  for (const [engine, objects] of Object.entries(OBJECT_LISTS)) {
    const described = Object.entries(await describeOptions(engine as Engine));
    const options = map(Object.fromEntries(described.map(([name, description]) => [name, optionRule(description)])));
    engines[engine] = map({ ...TOP, options, objects }, ['engine']);
  }
  return { $schema: 'http://json-schema.org/draft-07/schema#', title: 'Plash scene', ...pickedBy('engine', engines) };
}
