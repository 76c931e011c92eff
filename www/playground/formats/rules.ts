// The part of JSON Schema that scenes need.

export interface Rule {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: readonly unknown[];
  minimum?: number;
  maximum?: number;
  pattern?: string;
  maxLength?: number;
  items?: Rule;
  minItems?: number;
  maxItems?: number;
  properties?: Keys;
  required?: string[];
  additionalProperties?: false;
  allOf?: Case[];
}

export type Keys = Record<string, Rule>;

/** What holds for a map when one of its keys has a certain value. */
export interface Case {
  if: Rule;
  then: Rule;
}

export const number = (minimum: number, maximum: number, description?: string): Rule => ({
  type: 'number',
  minimum,
  maximum,
  description,
});

export const integer = (minimum: number, maximum: number, description?: string): Rule => ({
  ...number(minimum, maximum, description),
  type: 'integer',
});

export const flag = (description?: string): Rule => ({ type: 'boolean', description });
export const text = (description?: string): Rule => ({ type: 'string', description });
export const choice = (names: readonly string[], description?: string): Rule => ({ ...text(description), enum: names });

export const list = (items: Rule, minItems: number, maxItems: number, description?: string): Rule => ({
  type: 'array',
  items,
  minItems,
  maxItems,
  description,
});

export const COLOR: Rule = {
  ...text('A hex colour, or "transparent".'),
  pattern: '^(#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|transparent)$',
};

/** A map with these keys and no others. As in the core, `null` counts as leaving an optional key out. */
export function map(keys: Keys, required: string[] = []): Rule {
  const orNull = (rule: Rule): Rule => ({
    ...rule,
    type: [rule.type ?? [], 'null'].flat(),
    ...(rule.enum && { enum: [...rule.enum, null] }),
  });
  const entries = Object.entries(keys).map(([key, rule]) => [key, required.includes(key) ? rule : orNull(rule)]);
  return { type: 'object', properties: Object.fromEntries(entries), required, additionalProperties: false };
}

/** A map whose `key` picks one of several rules. It may leave the key out if one of them is `usual`. */
export function pickedBy(key: string, rules: Keys, usual?: string): Rule {
  const cases = Object.entries(rules).map(([name, then]): Case => {
    const isUsual = name === usual;
    return {
      if: { properties: { [key]: { enum: isUsual ? [name, null] : [name] } }, required: isUsual ? [] : [key] },
      then,
    };
  });
  const { properties, required } = map({ [key]: choice(Object.keys(rules)) }, usual ? [] : [key]);
  return { type: 'object', properties, required, allOf: cases };
}
