// Prints each call in the project of ./tsconfig.json with what the compiler says that it calls.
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
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) return true;
  if (node.initializer && isFunctionValue(node.initializer)) return true;
  return ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent);
}

function describe(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  if (!symbol?.declarations?.length) return null;
  const ours = symbol.declarations.filter(isOurs);
  const targets = ours
    .filter(isDefinition)
    .map((node) => ({ path: pathOf(node), line: lineOf(node.name), name: node.name.text ?? node.name.getText() }));
  return { path: pathOf(name), line: lineOf(name), name: name.text, targets, value: !!ours.length && !targets.length };
}

const calls = [];
function visit(node) {
  const callee = ts.isCallExpression(node) || ts.isNewExpression(node) ? node.expression : null;
  const name = callee && ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  const call = name && ts.isMemberName(name) && describe(name);
  if (call) calls.push(call);
  ts.forEachChild(node, visit);
}

const files = program.getSourceFiles().filter(isOurs);
files.forEach(visit);
log(JSON.stringify({ checker: `typescript ${ts.version}`, files: files.map(pathOf), calls }));
