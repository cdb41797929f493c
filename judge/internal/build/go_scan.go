package build

import (
	"go/ast"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// parseGo returns as much of a file as can be read, or nil if the go command would leave it out.
func parseGo(file *source.File) (parsed *ast.File, whole bool) {
	system := gobuild.Default
	system.CgoEnabled = true
	system.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(file.Text)), nil }
	if match, err := system.MatchFile(".", file.Stem()+".go"); err == nil && !match || strings.HasSuffix(file.Stem(), "_test") {
		return nil, true
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file.Path, file.Text, parser.SkipObjectResolution)
	return parsed, err == nil
}

func scanGo(_ *source.Tree, sources []*source.File, function Function) (definers, mains []*source.File) {
	var broken []*source.File
	declared := map[*source.File]*ast.FuncType{}
	named := map[string]ast.Expr{}
	for _, file := range sources {
		parsed, whole := parseGo(file)
		if parsed == nil || strings.Contains("/"+file.Path, "/vendor/") {
			continue
		}
		if !whole {
			broken = append(broken, file)
		}
		ast.Inspect(parsed, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.TypeSpec:
				if _, open := node.Type.(*ast.InterfaceType); open || node.Assign.IsValid() {
					named[node.Name.Name] = node.Type
				}
			case *ast.FuncDecl:
				if node.Recv == nil && node.Name.Name == "main" {
					mains = append(mains, file)
				} else if node.Recv == nil && node.Name.Name == function.Name {
					definers, declared[file] = append(definers, file), node.Type
				}
				return false
			}
			return true
		})
	}
	// A program may well have a Solve or a Run of its own.
	if len(mains) > 0 && len(definers) > 0 {
		wanted, err := parser.ParseExpr(strings.Replace(function.Signature, " "+function.Name, "", 1))
		definers = source.Filter(definers, func(file *source.File) bool {
			return err == nil && slices.Equal(signatureTypes(declared[file], named), signatureTypes(wanted.(*ast.FuncType), nil))
		})
	}
	if len(definers)+len(mains) == 0 && len(broken) > 0 {
		return nil, broken[:1] // the compiler says best what is wrong
	}
	return definers, mains
}

// signatureTypes returns the types of a function's parameters and results. All interfaces
// look alike; without a map of named types, so does any exported name.
func signatureTypes(function *ast.FuncType, named map[string]ast.Expr) []string {
	var format func(expr ast.Expr, depth int) string
	format = func(expr ast.Expr, depth int) string {
		switch expr := expr.(type) {
		case *ast.InterfaceType:
			return "interface"
		case *ast.ArrayType:
			if expr.Len == nil {
				return "[]" + format(expr.Elt, depth)
			}
			return "[n]" + format(expr.Elt, depth)
		case *ast.Ident:
			if target, ok := named[expr.Name]; ok && depth > 0 {
				return format(target, depth-1)
			} else if named == nil && expr.IsExported() {
				return "interface"
			} else if expr.Name == "uint8" {
				return "byte"
			}
		}
		return types.ExprString(expr)
	}
	const deepestAlias = 10
	var all []string
	for _, list := range []*ast.FieldList{function.Params, function.Results} {
		for i := 0; list != nil && i < len(list.List); i++ {
			all = append(all, slices.Repeat([]string{format(list.List[i].Type, deepestAlias)}, max(len(list.List[i].Names), 1))...)
		}
		all = append(all, ";")
	}
	return all
}

// machineCode lists the endings of files that the go command takes into a package unasked.
var machineCode = []string{".s", ".sx", ".syso", ".swig", ".swigcxx"}

// onlyGo says that building the tree runs Go's own compiler alone. C and assembler
// can include any file, and so must not see the cache with the rivals' code.
func onlyGo(tree *source.Tree) bool {
	folders := map[string]bool{}
	for _, file := range source.Filter(tree.Files, func(f *source.File) bool { return f.Ext() == ".go" }) {
		folders[path.Dir(file.Path)] = true
		// Every file counts, whatever its build tags, since the event may set some.
		parsed, _ := parser.ParseFile(token.NewFileSet(), file.Path, file.Text, parser.ImportsOnly)
		if slices.ContainsFunc(parsed.Imports, func(spec *ast.ImportSpec) bool {
			name, _ := strconv.Unquote(spec.Path.Value)
			return name == "C"
		}) {
			return false
		}
	}
	return !slices.ContainsFunc(tree.Files, func(f *source.File) bool {
		return folders[path.Dir(f.Path)] && slices.Contains(machineCode, f.Ext())
	})
}
