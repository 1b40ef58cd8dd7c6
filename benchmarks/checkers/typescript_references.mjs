// Prints each name in the project of ./tsconfig.json with what the compiler says that it means.
// code_edges.py has the format.
import { log } from "node:console";
import { createRequire } from "node:module";
import path from "node:path";

const ts = createRequire(import.meta.url)("typescript");
const root = path.resolve(".");
const config = ts.parseJsonConfigFileContent(ts.readConfigFile("tsconfig.json", ts.sys.readFile).config, ts.sys, root);
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();

const pathOf = (node) => path.relative(root, node.getSourceFile().fileName);
const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
const isOurs = (node) => !pathOf(node).startsWith("..") && !pathOf(node).includes("node_modules");
const isFunctionValue = (node) => ts.isArrowFunction(node) || ts.isFunctionExpression(node);

function isDefinition(node) {
  if (!node.name || ts.isParameter(node) || ts.isBindingElement(node)) return false;
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) return true;
  if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isEnumDeclaration(node)) return true;
  if (ts.isModuleDeclaration(node) || ts.isAccessor(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return true;
  if (node.initializer && isFunctionValue(node.initializer)) return true;
  return ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent);
}

const placeOf = (node) => ({ path: pathOf(node), line: lineOf(node.name), name: node.name.text ?? node.name.getText() });
const references = [];

function addReference(name) {
  const parent = name.parent;
  const isShorthand = ts.isShorthandPropertyAssignment(parent);
  const isMember = ts.isPropertyAccessExpression(parent) && parent.name === name;
  if (parent.name === name && !isMember && !isShorthand) return;
  let symbol = isShorthand ? checker.getShorthandAssignmentValueSymbol(parent) : checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  if (!symbol?.declarations?.length) return;
  const ours = symbol.declarations.filter(isOurs);
  const targets = ours.filter(isDefinition).map(placeOf);
  const callee = isMember ? parent : name;
  const isCall = ts.isCallOrNewExpression(callee.parent) && callee.parent.expression === callee;
  const value = ours.length > 0 && !targets.length;
  const kind = isCall ? "call" : "use";
  references.push({ path: pathOf(name), line: lineOf(name), name: name.text, kind, targets, value });
}

// The classes and interfaces that a declaration names as its bases or its type, and theirs.
function ancestorsOf(declaration) {
  const found = new Set([declaration]);
  for (const each of found) {
    const written = ts.isVariableDeclaration(each) ? [each.type] : each.heritageClauses?.flatMap((clause) => clause.types);
    for (const base of written ?? []) {
      checker.getTypeAtLocation(base).symbol?.declarations?.forEach((node) => found.add(node));
    }
  }
  return [...found].slice(1).filter(isOurs);
}

const isStatic = (member) => ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static;
const methodsOf = (type) => (type.members ?? type.initializer?.properties ?? []).filter((each) => isDefinition(each) && !isStatic(each)).map(placeOf);

function addOverrides(declaration) {
  for (const base of ancestorsOf(declaration)) {
    for (const method of methodsOf(declaration)) {
      const targets = methodsOf(base).filter((other) => other.name === method.name);
      if (targets.length) references.push({ ...method, kind: "implements", targets, value: false });
    }
  }
}

function visit(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return;
  if (ts.isMemberName(node) && !ts.isJsxClosingElement(node.parent)) addReference(node);
  const isTypedObject = ts.isVariableDeclaration(node) && node.type;
  if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node) || isTypedObject) addOverrides(node);
  ts.forEachChild(node, visit);
}

const files = program.getSourceFiles().filter(isOurs);
files.forEach(visit);
log(JSON.stringify({ checker: `typescript ${ts.version}`, files: files.map(pathOf), references }));
