// Writes the Custom Elements Manifest, which editors and the site's reference read, from the element's TypeScript.
// Analyzers look for a class's own members, and would miss the properties that the features' types add up to.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript-api';
import { Refusal, root } from './run.mjs';

/** @import * as Manifest from 'custom-elements-manifest/schema.js' */

const [CLASS, TAG, MODULE] = ['PlashFluidElement', 'plash-fluid', 'dist/index.js'];
/** What follows a tag such as `@cssprop`: `{syntax} [name=default] - description`, or only `name - description`. */
const TAGGED =
  /^(?:\{(?<syntax>.*?)\} )?(?:\[(?<name>[\w-]+)=(?<initial>.*?)\]|(?<bare>[\w-]*)) ?- (?<description>.+)$/;

const oneLine = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim();
const attributeOf = (/** @type {string} */ name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

class ElementReader {
  // Types are given as they are written, so the DOM's own declarations, which are slow to read, are left out.
  #program = ts.createProgram([join(root, 'www/element/element.ts')], {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    lib: ['lib.es5.d.ts'],
    types: [],
    strict: true,
  });
  #checker = this.#program.getTypeChecker();
  #class = this.#exported('element', CLASS);

  /** @param {string} file in www/element
   * @param {string} name */
  #exported(file, name) {
    const source = this.#program.getSourceFile(join(root, `www/element/${file}.ts`));
    const module = source && this.#checker.getSymbolAtLocation(source);
    const symbol = module && this.#checker.tryGetMemberInModuleExports(name, module);
    if (!symbol) throw new Refusal(`www/element/${file}.ts exports no ${name}, which the manifest is made from.`);
    return symbol;
  }

  /** @param {ts.Symbol} symbol of a class or an interface */
  #membersOf(symbol) {
    return this.#checker.getPropertiesOfType(this.#checker.getDeclaredTypeOfSymbol(symbol));
  }

  /** @param {ts.Symbol} symbol */
  #describe(symbol) {
    const description = oneLine(ts.displayPartsToString(symbol.getDocumentationComment(this.#checker)));
    if (!description) throw new Refusal(`${symbol.name} of <${TAG}> needs a doc comment, for the manifest.`);
    return description;
  }

  /** @param {ts.Symbol} symbol
   * @param {string} name */
  #tagsOf(symbol, name) {
    const tags = symbol.getJsDocTags(this.#checker).filter((tag) => tag.name === name);
    return tags.map(({ text }) => oneLine(ts.displayPartsToString(text)));
  }

  /** The members of a union. One of the form `(typeof LIST)[number]` is spelt out, in the list's order.
   * @param {ts.TypeNode} node
   * @returns {string[]} */
  #alternativesOf(node) {
    if (ts.isUnionTypeNode(node)) return node.types.flatMap((each) => this.#alternativesOf(each));
    if (ts.isIndexedAccessTypeNode(node)) {
      const list = /** @type {ts.TypeReference} */ (this.#checker.getTypeFromTypeNode(node.objectType));
      return this.#checker.getTypeArguments(list).map((each) => this.#checker.typeToString(each).replaceAll('"', "'"));
    }
    const named = ts.isTypeReferenceNode(node) ? this.#checker.getSymbolAtLocation(node.typeName) : undefined;
    const symbol = named && named.flags & ts.SymbolFlags.Alias ? this.#checker.getAliasedSymbol(named) : named;
    const [alias] = symbol?.declarations ?? [];
    const isList = alias && ts.isTypeAliasDeclaration(alias) && ts.isIndexedAccessTypeNode(alias.type);
    return isList ? this.#alternativesOf(alias.type) : [oneLine(node.getText())];
  }

  /** What reading it gives. That is never `undefined`, which the types allow only so that it can be set.
   * @param {ts.Symbol} symbol */
  #typesOf(symbol) {
    const declared = /** @type {ts.PropertySignature[]} */ (symbol.declarations ?? []).find(({ type }) => type)?.type;
    if (!declared) throw new Refusal(`${symbol.name} of <${TAG}> needs a type, for the manifest.`);
    return this.#alternativesOf(declared).filter((type) => type !== 'undefined');
  }

  /** @param {ts.Symbol} symbol
   * @returns {Manifest.CustomElementField} */
  #field(symbol) {
    const [{ name }, types] = [symbol, this.#typesOf(symbol)];
    const field = { name, type: { text: types.join(' | ') }, description: this.#describe(symbol) };
    const isWritable = symbol.flags & (ts.SymbolFlags.Property | ts.SymbolFlags.SetAccessor);
    if (!isWritable) return { kind: 'field', ...field, readonly: true };
    const [first = ''] = types;
    const [initial = first === 'boolean' ? 'false' : first.startsWith("'") ? first : 'null'] = this.#tagsOf(
      symbol,
      'default',
    );
    // No attribute holds the objects that these two may be set to.
    const reflects = name !== 'scene' && name !== 'options';
    return { kind: 'field', ...field, default: initial, attribute: attributeOf(name), reflects };
  }

  /** @param {ts.Symbol} symbol
   * @returns {Manifest.ClassMethod} */
  #method(symbol) {
    const { parameters, type } = /** @type {ts.MethodDeclaration} */ (symbol.valueDeclaration);
    return {
      kind: 'method',
      name: symbol.name,
      description: this.#describe(symbol),
      parameters: parameters.map(({ name, type, questionToken }) => ({
        name: name.getText(),
        type: { text: oneLine(type?.getText() ?? 'unknown') },
        ...(questionToken && { optional: true }),
      })),
      return: { type: { text: oneLine(type?.getText() ?? 'void') } },
    };
  }

  /** What the class's own comment lists under a tag.
   * @param {string} tag */
  #listed(tag) {
    return this.#tagsOf(this.#class, tag).map((text) => {
      const { syntax, name, bare = '', initial, description } = TAGGED.exec(text)?.groups ?? {};
      if (!description) throw new Refusal(`\`@${tag} ${text}\` should read \`@${tag} name - description\`.`);
      return { name: name ?? bare, syntax, default: initial, description };
    });
  }

  /** @returns {Manifest.CustomElementDeclaration} */
  read() {
    const own = this.#membersOf(this.#class).filter(
      (symbol) =>
        symbol.flags & (ts.SymbolFlags.Method | ts.SymbolFlags.Accessor) &&
        !symbol.name.startsWith('#') &&
        !this.#tagsOf(symbol, 'internal').length,
    );
    const isMethod = (/** @type {ts.Symbol} */ { flags }) => flags & ts.SymbolFlags.Method;
    const mirrored = this.#membersOf(this.#exported('properties', 'MirroredProperties'));
    const fields = [...own.filter((symbol) => !isMethod(symbol)), ...mirrored].map((symbol) => this.#field(symbol));
    const attributes = fields.flatMap(({ attribute, name, type, default: initial, description }) =>
      attribute ? { name: attribute, fieldName: name, type, default: initial, description } : [],
    );
    return {
      kind: 'class',
      name: CLASS,
      description: this.#describe(this.#class),
      superclass: { name: 'HTMLElement', package: 'global:' },
      customElement: true,
      tagName: TAG,
      attributes: [...attributes, ...this.#listed('attr').map((each) => ({ ...each, type: { text: 'string' } }))],
      members: [...fields, ...own.filter(isMethod).map((symbol) => this.#method(symbol))],
      events: this.#membersOf(this.#exported('element', 'PlashFluidEventMap')).map((symbol) => ({
        name: symbol.name,
        type: { text: this.#typesOf(symbol).join(' | ') },
        description: this.#describe(symbol),
      })),
      slots: this.#listed('slot'),
      cssParts: this.#listed('csspart'),
      cssProperties: this.#listed('cssprop'),
    };
  }
}

export function writeManifest() {
  const declaration = { name: CLASS, module: MODULE };
  /** @type {Manifest.Package} */
  const manifest = {
    schemaVersion: '2.1.0',
    modules: [
      {
        kind: 'javascript-module',
        path: MODULE,
        declarations: [new ElementReader().read()],
        exports: [
          { kind: 'js', name: CLASS, declaration },
          { kind: 'custom-element-definition', name: TAG, declaration },
        ],
      },
    ],
  };
  writeFileSync(join(root, 'dist/custom-elements.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}
