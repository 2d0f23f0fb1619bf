import { join, relative } from "node:path";
import ts from "typescript";
import { ROOT } from "../../scripts/support/checkout.mjs";
import { LIBRARIES, PUBLIC_LIBRARIES, type WorkspacePackage } from "../workspace/packages.ts";

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
const entryOf = ({ folder }: WorkspacePackage) => join(folder, "src/index.ts");

/** What a program can see of each library. */
export function readPublicApis() {
  const program = declarationsOf(PUBLIC_LIBRARIES.map(entryOf));
  const checker = program.getTypeChecker();
  const original = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exportsOf = (library: WorkspacePackage) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entryOf(library))));

  /** A type that is worked out from a schema or from a value is shown as what it comes to. */
  function readable(node: ts.Node) {
    if (!ts.isTypeAliasDeclaration(node) || !/\bInfer(In|Out)put<|\btypeof /.test(node.type.getText())) return node;
    const { InTypeAlias, NoTruncation, MultilineObjectLiterals } = ts.NodeBuilderFlags;
    const flags = InTypeAlias | NoTruncation | MultilineObjectLiterals;
    const type = checker.typeToTypeNode(checker.getTypeAtLocation(node), undefined, flags);
    return ts.factory.createTypeAliasDeclaration(undefined, node.name.text, undefined, type);
  }

  function mentionedIn(node: ts.Node, found: ts.Symbol[] = []) {
    const symbol = ts.isIdentifier(node) && node.parent && checker.getSymbolAtLocation(node);
    if (symbol) found.push(original(symbol));
    node.forEachChild((child) => void mentionedIn(child, found));
    return found;
  }

  /** The types that its exports lead to, its siblings' too. One that is only extended needs no name of its own. */
  function typesIn(library: WorkspacePackage) {
    const reached = new Set(exportsOf(library).map(original));
    const named = new Set(reached);
    for (const symbol of reached)
      for (const node of symbol.declarations.map(readable)) {
        const bases = ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node) ? node.heritageClauses : undefined;
        const extended = bases?.flatMap(({ types }) => types.map(({ expression }) => mentionedIn(expression)[0]));
        for (const other of mentionedIn(node).filter(isOwn)) {
          reached.add(other);
          if (other !== symbol && !extended?.includes(other)) named.add(other);
        }
      }
    return [...named].filter(({ flags }) => flags & ts.SymbolFlags.Type);
  }

  /** Those of its types that none of `libraries` exports, each as `<file>: <name>`. */
  function unexported(library: WorkspacePackage, libraries: WorkspacePackage[]) {
    const exported = new Set(libraries.flatMap(exportsOf).map(original));
    return typesIn(library)
      .filter((symbol) => !exported.has(symbol))
      .map(({ name, declarations }) => `${relative(ROOT, declarations[0].getSourceFile().fileName)}: ${name}`);
  }

  /** The names that stand for one type in one library and for another in another. */
  function sharedNames() {
    const types = PUBLIC_LIBRARIES.flatMap(exportsOf).filter((symbol) => original(symbol).flags & ts.SymbolFlags.Type);
    const shared = types.filter((a) => types.some((b) => a.name === b.name && original(a) !== original(b)));
    return [...new Set(shared.map(({ name }) => name))].sort();
  }

  /** Its exports, then the types that they only extend. */
  function describe(library: WorkspacePackage) {
    const exported = new Map(exportsOf(library).map((symbol) => [original(symbol), symbol.name]));
    const typesOnly = exportsOf(library).filter(({ declarations }) =>
      declarations.every(ts.isTypeOnlyExportDeclaration),
    );
    const recordedElsewhere = new Set(PUBLIC_LIBRARIES.flatMap(exportsOf).map(original));
    const reached = new Set(exported.keys());
    const entries = [];
    for (const symbol of reached) {
      const texts = symbol.declarations.map((declaration) => {
        const node = readable(declaration);
        for (const other of mentionedIn(node)) if (isOwn(other) && !recordedElsewhere.has(other)) reached.add(other);
        return print(node, declaration.getSourceFile());
      });
      const name = exported.get(symbol);
      const alias = name && name !== symbol.name ? `\nexport { ${symbol.name} as ${name} };` : "";
      const hidesValue = symbol.flags & ts.SymbolFlags.Value && typesOnly.map(original).includes(symbol);
      const keyword = hidesValue ? "export /* its type only */" : "export";
      const text = texts.map((text) => (name === symbol.name ? `${keyword} ${text}` : text)).join("\n") + alias;
      entries.push({ order: `${name ? 0 : 1} ${name ?? symbol.name} ${text}`, text });
    }
    return `${entries
      .sort((a, b) => (a.order < b.order ? -1 : 1))
      .map(({ text }) => text)
      .join("\n\n")}\n`;
  }

  return { describe, unexported, sharedNames };
}

function print(node: ts.Node, file: ts.SourceFile) {
  const text = printer.printNode(ts.EmitHint.Unspecified, node, file);
  if (ts.isVariableDeclaration(node)) return `const ${text};`;
  return text.replace(/^(export )?(declare )?/, "").replace(/^ +(private (?!constructor)|#private).*\n/gm, "");
}

/** Whether it is declared at the top of one of the libraries' files. */
function isOwn({ declarations: [node] = [] }: ts.Symbol) {
  if (!node || !isLibrarySource(node.getSourceFile().fileName) || ts.isSourceFile(node)) return false;
  return ts.isVariableDeclaration(node) || ts.isSourceFile(node.parent);
}

function isLibrarySource(path: string) {
  return LIBRARIES.some(({ folder }) => path.startsWith(join(folder, "src")));
}

/** A program in which each library file stands for its own declarations, so that no build is needed. */
function declarationsOf(entries: string[]) {
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const options = {
    ...ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options,
    ...{ noEmit: false, incremental: false, noCheck: true, declaration: true, emitDeclarationOnly: true },
    // A member that is marked `@internal` is for Squad's own packages, and promises nothing.
    stripInternal: true,
  };
  const source = ts.createProgram(entries, options);
  const host = ts.createCompilerHost(options);
  host.getSourceFile = (path, version) => {
    const file = source.getSourceFile(path);
    if (!isLibrarySource(path)) return file;
    let declarations: string | undefined;
    source.emit(file, (_, text) => {
      declarations = text;
    });
    if (declarations === undefined) throw new Error(`${path} gives no declarations`);
    return ts.createSourceFile(path, declarations, version, true);
  };
  return ts.createProgram(entries, options, host);
}
