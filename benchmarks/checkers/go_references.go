// Prints each name in the module of the current directory with what go/types says that it means.
// code_edges.py has the format.
package main

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

type object = map[string]any

type listed struct {
	ImportPath, Dir, Export, ForTest             string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles []string
	DepOnly                                      bool
}

var (
	root       = must(os.Getwd())
	positions  = token.NewFileSet()
	files      []string
	references []object
	named      []*types.TypeName
)

// The module's own packages are imported as they were checked, so that each of their types exists once.
type packages struct {
	own      map[string]*types.Package
	compiled types.Importer
}

func (all packages) Import(path string) (*types.Package, error) {
	if own := all.own[path]; own != nil {
		return own, nil
	}
	return all.compiled.Import(path)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func place(at token.Pos, name string) (object, bool) {
	position := positions.Position(at)
	path, err := filepath.Rel(root, position.Filename)
	return object{"path": path, "line": position.Line, "name": name}, err == nil && filepath.IsLocal(path)
}

func calledName(callee ast.Expr) *ast.Ident {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return calledName(callee.X)
	case *ast.IndexListExpr:
		return calledName(callee.X)
	}
	return nil
}

func record(name *ast.Ident, used types.Object, kind string) {
	reference, _ := place(name.Pos(), name.Name)
	target, ours := place(used.Pos(), used.Name())
	_, function := used.(*types.Func)
	reference["kind"], reference["targets"], reference["value"] = kind, []object{}, false
	if ours && !function && used.Parent() != used.Pkg().Scope() {
		reference["value"] = true
	} else if ours {
		reference["targets"] = []object{target}
	}
	references = append(references, reference)
}

func recordImplementations(all []*types.TypeName) {
	for _, wanted := range all {
		methods, ok := wanted.Type().Underlying().(*types.Interface)
		for _, each := range all {
			pointer := types.NewPointer(each.Type())
			if !ok || !types.Implements(pointer, methods) {
				continue
			}
			for method := range methods.Methods() {
				own, _, _ := types.LookupFieldOrMethod(pointer, false, method.Pkg(), method.Name())
				reference, isOurs := place(own.Pos(), own.Name())
				target, isTargetOurs := place(method.Pos(), method.Name())
				isConcrete := !types.IsInterface(own.(*types.Func).Signature().Recv().Type())
				if isOurs && isTargetOurs && isConcrete {
					reference["kind"], reference["targets"], reference["value"] = "implements", []object{target}, false
					references = append(references, reference)
				}
			}
		}
	}
}

func check(path, directory string, names []string, imports types.Importer) *types.Package {
	var parsed []*ast.File
	for _, name := range names {
		parsed = append(parsed, must(parser.ParseFile(positions, filepath.Join(directory, name), nil, 0)))
		files = append(files, must(filepath.Rel(root, filepath.Join(directory, name))))
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: imports, FakeImportC: true, Error: func(err error) { log.Print(err) }}
	checked, _ := config.Check(path, positions, parsed, &info)
	for _, file := range parsed {
		called := map[*ast.Ident]bool{}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CallExpr:
				called[calledName(node.Fun)] = true
			case *ast.Ident:
				if used := info.Uses[node]; used != nil && called[node] {
					record(node, used, "call")
				} else if used != nil {
					record(node, used, "use")
				}
			}
		}
	}
	for _, name := range checked.Scope().Names() {
		if each, ok := checked.Scope().Lookup(name).(*types.TypeName); ok && !each.IsAlias() {
			named = append(named, each)
		}
	}
	return checked
}

func main() {
	list := exec.Command("go", "list", "-json", "-export", "-deps", "-test", "./...")
	list.Stderr = os.Stderr
	exports := map[string]string{}
	var own []listed
	for decoder := json.NewDecoder(bytes.NewReader(must(list.Output()))); decoder.More(); {
		var each listed
		must(0, decoder.Decode(&each))
		exports[each.ImportPath] = each.Export
		if !each.DepOnly && each.ForTest == "" && filepath.Ext(each.ImportPath) != ".test" {
			own = append(own, each)
		}
	}
	imports := packages{map[string]*types.Package{}, importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})}
	// They are listed after what they import.
	for _, each := range own {
		imports.own[each.ImportPath] = check(each.ImportPath, each.Dir, slices.Concat(each.GoFiles, each.CgoFiles, each.TestGoFiles), imports)
	}
	for _, each := range own {
		check(each.ImportPath+"_test", each.Dir, each.XTestGoFiles, imports)
	}
	recordImplementations(named)
	answer := object{"checker": "go/types " + runtime.Version(), "files": files, "references": references}
	must(0, json.NewEncoder(os.Stdout).Encode(answer))
}
