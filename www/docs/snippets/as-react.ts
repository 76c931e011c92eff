// A snippet as a React component.
import { markupOf, playing, simulationIn } from './as-html.js';
import { childrenAsJsx, contentOf } from './jsx.js';
import { IMPORT, indent, type Kind } from './program.js';

/** Such a call has to come before the first element starts, and so before any effect. */
const SETTING = /^Plash\.set\w+Source\(.*\);\n*/gm;

const importsIn = (code: string): string[] => (code.match(IMPORT) ?? []).map((line) => line.trim());

function component(imports: string[], hooks: string, jsx: string): string {
  const body = `${hooks}return ${jsx.includes('\n') ? `(\n${indent(jsx)}\n)` : jsx};`;
  return `'use client';\n${imports.map((line) => `${line}\n`).join('')}\nexport default function Example() {\n${indent(body)}\n}\n`;
}

/** The effect makes a simulation of its own each time, and frees it. */
function coreComponent(code: string): string {
  const simulation = simulationIn(code);
  const steps = code.replace(IMPORT, '');
  if (!simulation) {
    const effect = `useEffect(() => {\n  (async () => {\n${indent(steps, '    ')}\n  })();\n}, []);\n`;
    return component([...importsIn(code), "import { useEffect } from 'react';"], effect, 'null');
  }
  const hooks = `const ref = useRef(null);
useEffect(() => {
  const canvas = ref.current;
  let frame;
  const started = (async () => {
${indent(`${steps}\n\n${playing(simulation)}\nreturn ${simulation};`, '    ')}
  })();
  return () => {
    started.then((simulation) => {
      cancelAnimationFrame(frame);
      simulation.destroy();
    });
  };
}, []);\n`;
  const imports = [...importsIn(code), "import { useEffect, useRef } from 'react';"];
  return component(imports, hooks, "<canvas ref={ref} style={{ maxWidth: '100%' }} />");
}

function pageComponent(markup: string): string {
  const { head, body } = new DOMParser().parseFromString(markup, 'text/html');
  body.prepend(...[...head.querySelectorAll('style, script')].flatMap((element) => [element, '\n']));
  const scripts = body.querySelectorAll('script:not([src], [type*="json"], [type="importmap"])');
  const code = [...scripts].map(contentOf).join('\n');
  const jsx = childrenAsJsx(body);
  const imports = [
    ...(jsx.includes('<PlashFluid') ? ["import { PlashFluid } from 'plash/react';"] : []),
    ...(/createElement\(.plash-fluid/.test(code) ? ["import 'plash';"] : []),
    ...(/\bPlash[.;]/.test(code) ? ["import * as Plash from 'plash';"] : []),
    ...(code.match(/^import .*/gm) ?? []),
  ];
  const settings = (code.match(SETTING) ?? []).map((line) => line.trim());
  const steps = code
    .replace(/^import .*\n*/gm, '')
    .replace(SETTING, '')
    .replace(/\bdocument\.querySelector/g, 'root.querySelector');
  if (!steps) {
    const isOne = body.querySelectorAll(':scope > :not(script)').length === 1 && /^<[\s\S]*>$/.test(jsx);
    return component([...imports, ...settings], '', isOne ? jsx : `<>\n${indent(jsx)}\n</>`);
  }
  const hooks = `const ref = useRef(null);
const hasRun = useRef(false);
useEffect(() => {
  // Strict Mode runs an effect twice on the same elements.
  if (hasRun.current) return;
  hasRun.current = true;
  const root = ref.current;
  (async () => {
${indent(steps, '    ')}
  })();
}, []);\n`;
  const wrapped = `<div ref={ref} style={{ display: 'contents' }}>\n${indent(jsx)}\n</div>`;
  return component([...imports, "import { useEffect, useRef } from 'react';", ...settings], hooks, wrapped);
}

export const asReact = (kind: Kind, code: string): string =>
  kind === 'core' ? coreComponent(code) : pageComponent(markupOf(kind, code));
