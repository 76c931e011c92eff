// JSON as editors and people save it: with comments and trailing commas.

import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser';

/** The core's own limits, applied before a tree is built. */
const MAX_DEPTH = 16;
const MAX_VALUES = 1_000_000;
const LENIENT = { allowTrailingComma: true };

const FAULTS: Record<string, string> = {
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing',
  ValueExpected: 'a value is missing',
  PropertyNameExpected: 'a name in double quotes is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more text after the scene',
  UnexpectedEndOfComment: 'a comment is never closed',
  UnexpectedEndOfString: 'a closing quote is missing',
  UnexpectedEndOfNumber: 'a number is unfinished',
  InvalidUnicode: 'a \\u escape is malformed',
  InvalidEscapeCharacter: 'a backslash must be written twice',
  InvalidCharacter: 'text holds a control character, such as a tab',
};

export function placeOf(text: string, offset: number): string {
  let [line, start] = [1, 0];
  for (const ending of text.slice(0, offset).matchAll(/\r\n?|\n/g))
    [line, start] = [line + 1, ending.index + ending[0].length];
  return `line ${line}, column ${offset - start + 1}`;
}

function explain(text: string, { error, offset, length }: ParseError): string {
  const found = text.slice(offset, offset + Math.min(length, 24));
  const isAtEnd = offset + length >= text.trimEnd().length && !['}', ']'].includes(found);
  if (isAtEnd && printParseErrorCode(error) !== 'EndOfFileExpected')
    return 'it ends too early: it is cut off, or lacks a closing bracket';
  const known = FAULTS[printParseErrorCode(error)];
  if (known) return known;
  if (/^['‘’“”„]/.test(found)) return `JSON needs straight double quotes, but has ${found[0]}`;
  if (/^-?(nan|inf)/i.test(found)) return `a number must be finite, but is ${found}`;
  if (/^\s/.test(found)) return 'there is a special space, such as a no-break space: type a plain one';
  if (/^[+.\u2212]/.test(found)) return `${JSON.stringify(found)} is no JSON number: write it like 0.5 or -0.5`;
  return `${JSON.stringify(found)} is not JSON: names and text go in double quotes`;
}

/** Throws at the first fault, with its line and column. */
export function parseJson(text: string): Node {
  if (!text.trim()) throw new TypeError('it is empty');
  let [depth, values] = [0, 0];
  const count = (): void => {
    if (++values > MAX_VALUES) throw new RangeError(`a scene may hold at most ${MAX_VALUES} values`);
  };
  const enter = (offset: number): void => {
    count();
    if (++depth > MAX_DEPTH)
      throw new RangeError(`${placeOf(text, offset)}: a scene may be nested at most ${MAX_DEPTH} deep`);
  };
  const leave = (): void => {
    depth--;
  };
  const onError = (error: ParseError['error'], offset: number, length: number): never => {
    throw new TypeError(`${placeOf(text, offset)}: ${explain(text, { error, offset, length })}`);
  };
  const nesting = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave };
  visit(text, { ...nesting, onLiteralValue: count, onError }, LENIENT);
  const tree = parseTree(text, [], LENIENT);
  if (!tree) throw new TypeError('it is empty');
  return tree;
}
