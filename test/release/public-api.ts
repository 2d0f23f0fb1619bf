import { join } from "node:path";
import ts from "typescript";
import { ROOT } from "../../scripts/support/checkout.mjs";
import { LIBRARIES, PUBLIC_LIBRARIES, type WorkspacePackage } from "../workspace/packages.ts";

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
const entryOf = ({ folder }: WorkspacePackage) => join(folder, "src/index.ts");

/** Gives a function that describes a library: its exports, then the types that they mention and it does not export. */
export function readPublicApis() {
  const program = declarationsOf(PUBLIC_LIBRARIES.map(entryOf));
  const checker = program.getTypeChecker();
  const original = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exportsOf = (library: WorkspacePackage) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entryOf(library))));

  /** A type that is worked out from a schema is shown as its fields. */
  function readable(node: ts.Node) {
    if (!ts.isTypeAliasDeclaration(node) || !/\bInfer(In|Out)put</.test(node.type.getText())) return node;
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

  return (library: WorkspacePackage) => {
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
  };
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
