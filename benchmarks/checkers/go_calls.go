// Prints each call in the module of the current directory with what go/types says that it calls.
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
	root      = must(os.Getwd())
	positions = token.NewFileSet()
	files     []string
	calls     []object
)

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

func record(name *ast.Ident, used types.Object, literal bool) {
	call, _ := place(name.Pos(), name.Name)
	target, ours := place(used.Pos(), used.Name())
	_, variable := used.(*types.Var)
	call["targets"], call["value"], call["literal"] = []object{}, false, literal
	if ours && variable && used.Parent() != used.Pkg().Scope() {
		call["value"] = true
	} else if ours {
		call["targets"] = []object{target}
	}
	calls = append(calls, call)
}

func check(path, directory string, names []string, imports types.Importer) {
	var parsed []*ast.File
	for _, name := range names {
		parsed = append(parsed, must(parser.ParseFile(positions, filepath.Join(directory, name), nil, 0)))
		files = append(files, must(filepath.Rel(root, filepath.Join(directory, name))))
	}
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	must((&types.Config{Importer: imports, FakeImportC: true}).Check(path, positions, parsed, &info))
	for _, file := range parsed {
		for node := range ast.Preorder(file) {
			var name *ast.Ident
			literal := false
			switch node := node.(type) {
			case *ast.CallExpr:
				name = calledName(node.Fun)
			case *ast.CompositeLit:
				name, literal = calledName(node.Type), true
			}
			if used := info.Uses[name]; used != nil {
				record(name, used, literal)
			}
		}
	}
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
	imports := importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for _, each := range own {
		check(each.ImportPath, each.Dir, slices.Concat(each.GoFiles, each.CgoFiles, each.TestGoFiles), imports)
		check(each.ImportPath+"_test", each.Dir, each.XTestGoFiles, imports)
	}
	answer := object{"checker": "go/types " + runtime.Version(), "files": files, "calls": calls}
	must(0, json.NewEncoder(os.Stdout).Encode(answer))
}
