package check

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/source"
)

// Go checks the package root, and those of the entry's that it imports. Packages
// maps their import paths to their files. A driven entry's own main runs only if the entry calls it.
func (SourceRules) Go(packages map[string][]*source.File, root string, driven bool) []string {
	g := &goCheck{
		packages: packages, driven: driven, set: token.NewFileSet(), checked: map[string]*types.Package{},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
			Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
		tables: map[types.Object]bool{}, aliases: map[types.Object][]ast.Expr{},
		rebound: map[types.Object]bool{}, bound: map[ast.Expr]types.Object{},
	}
	if _, err := g.Import(root); err != nil {
		return nil // the compiler will refuse it too
	}
	for _, file := range g.files {
		g.checkDeclarations(file)
		g.inspect(file, g.noteAliases)
	}
	for _, file := range g.files {
		g.inspect(file, g.checkStatement)
	}
	return tidy(g.findings)
}

// A goCheck resolves names and types within the entry. What comes from the
// standard library stays unknown to it, which costs no finding.
type goCheck struct {
	packages map[string][]*source.File
	driven   bool

	set     *token.FileSet
	info    *types.Info
	checked map[string]*types.Package
	files   []*ast.File
	// tables are the package's variables that count as constants until something
	// writes to them, since Go has no constant arrays.
	tables map[types.Object]bool
	// aliases has what each pointer, slice or map is given where it is declared or
	// called. One that is rebound may then lead anywhere, and is not followed.
	aliases map[types.Object][]ast.Expr
	rebound map[types.Object]bool
	// bound maps each of those values back to its variable, or to nil in a range clause.
	bound    map[ast.Expr]types.Object
	findings []string
}

var errForeign = errors.New("not one of the entry's packages")

// Import makes a goCheck the importer of its own packages.
func (g *goCheck) Import(name string) (*types.Package, error) {
	if done, seen := g.checked[name]; done != nil {
		return done, nil
	} else if seen || g.packages[name] == nil {
		return nil, errForeign
	}
	g.checked[name] = nil // against a circle of imports
	var files []*ast.File
	for _, file := range g.packages[name] {
		if file.Ext() != ".go" {
			g.findings = append(g.findings, place{file.Path, 1}.finding("assembler or machine code"))
		} else if parsed, err := parser.ParseFile(g.set, file.Path, file.Text, parser.SkipObjectResolution); err == nil {
			files = append(files, parsed)
			parsed.Name.Name = files[0].Name.Name // as the build makes them agree
		}
	}
	g.files = append(g.files, files...)
	config := types.Config{Importer: g, FakeImportC: true, Error: func(error) {}}
	g.checked[name], _ = config.Check(name, g.set, files, g.info)
	return g.checked[name], nil
}

func (g *goCheck) place(pos token.Pos) place {
	position := g.set.PositionFor(pos, false)
	return place{position.Filename, position.Line}
}

func (g *goCheck) report(pos token.Pos, format string, args ...any) {
	g.findings = append(g.findings, g.place(pos).finding(format, args...))
}

func (g *goCheck) checkDeclarations(file *ast.File) {
	for _, spec := range file.Imports {
		name, _ := strconv.Unquote(spec.Path.Value)
		first, _, _ := strings.Cut(name, "/")
		switch {
		case g.packages[name] != nil:
		case name == "C" || strings.Contains(first, "."):
			g.report(spec.Pos(), "%s is not part of the standard library", spec.Path.Value)
		case first == "simd":
			g.report(spec.Pos(), "intrinsics from %s", spec.Path.Value)
		case slices.Contains([]string{"os/exec", "plugin", "syscall"}, name):
			g.report(spec.Pos(), "%s goes beyond the standard library", spec.Path.Value)
		}
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && function.Name.Name == "init" {
			g.report(function.Pos(), "init runs before `ready`")
		}
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.VAR {
			for _, spec := range group.Specs {
				g.checkVariables(spec.(*ast.ValueSpec))
			}
		}
	}
}

func (g *goCheck) checkVariables(spec *ast.ValueSpec) {
	for i, name := range spec.Names {
		var value ast.Expr
		if len(spec.Values) > 0 {
			value = ast.Unparen(spec.Values[min(i, len(spec.Values)-1)])
		}
		switch {
		case value != nil && g.runsCode(value):
			g.report(name.Pos(), "the variable %s is set by code that runs before `ready`; use a literal, or compute it in the call", name.Name)
		case name.Name != "_" && empty(value) && !g.embedded(spec):
			g.report(name.Pos(), "the global variable %s keeps state between calls; make it local", name.Name)
		default:
			g.tables[g.info.Defs[name]] = true
		}
	}
}

// embedded says that //go:embed gives the variable its value.
func (g *goCheck) embedded(spec *ast.ValueSpec) bool {
	at := g.place(spec.Pos())
	for _, files := range g.packages {
		if i := slices.IndexFunc(files, func(f *source.File) bool { return f.Path == at.file }); i >= 0 && at.line > 1 {
			return strings.HasPrefix(strings.TrimSpace(strings.Split(files[i].Text, "\n")[at.line-2]), "//go:embed ")
		}
	}
	return false
}

// empty says that a value is no table, but room for one.
func empty(value ast.Expr) bool {
	switch value := value.(type) {
	case nil:
		return true
	case *ast.UnaryExpr:
		return value.Op == token.AND && empty(value.X)
	case *ast.CompositeLit:
		return len(value.Elts) == 0
	case *ast.CallExpr:
		return slices.Contains([]string{"make", "new"}, types.ExprString(value.Fun))
	}
	return false
}

// runsCode says that a value calls a function, other than to make an error.
func (g *goCheck) runsCode(value ast.Expr) (runs bool) {
	ast.Inspect(value, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			called := g.info.Types[call.Fun]
			_, conversion := ast.Unparen(call.Fun).(*ast.ArrayType)
			harmless := slices.Contains([]string{"errors.New", "fmt.Errorf", "time.Duration", "make", "new"}, types.ExprString(call.Fun))
			runs = runs || !called.IsType() && !called.IsBuiltin() && !conversion && !harmless
		}
		_, function := node.(*ast.FuncLit)
		return !function
	})
	return runs
}

// inspect visits all of a file that can run.
func (g *goCheck) inspect(file *ast.File, visit func(ast.Node)) {
	ast.Inspect(file, func(node ast.Node) bool {
		visit(node)
		function, ok := node.(*ast.FuncDecl)
		return !ok || !g.driven || function.Recv != nil || function.Name.Name != "main" || g.isUsed(function)
	})
}

// isUsed says that code outside of a function refers to it.
func (g *goCheck) isUsed(function *ast.FuncDecl) bool {
	for use, object := range g.info.Uses {
		if object == g.info.Defs[function.Name] && (use.Pos() < function.Pos() || use.Pos() >= function.End()) {
			return true
		}
	}
	return false
}

func (g *goCheck) checkStatement(node ast.Node) {
	switch node := node.(type) {
	case *ast.GoStmt:
		g.report(node.Pos(), "threads, by a go statement")
	case *ast.AssignStmt:
		g.assigned(node.Lhs...)
	case *ast.RangeStmt:
		g.assigned(node.Key, node.Value)
	case *ast.IncDecStmt:
		g.assigned(node.X)
	case *ast.UnaryExpr:
		if _, element := ast.Unparen(node.X).(*ast.IndexExpr); node.Op == token.AND && !element && !g.followed(node) { // &table[i] only spares a copy
			g.assigned(node.X)
		}
	case *ast.CallExpr:
		g.checkCall(node)
	}
}

func (g *goCheck) checkCall(call *ast.CallExpr) {
	name := types.ExprString(call.Fun)
	if slices.Contains([]string{"copy", "clear", "delete"}, name) && len(call.Args) > 0 {
		g.written(call.Args[0])
	}
	// A method that is unknown is the standard library's, as in sync.WaitGroup.Go or sync.Pool.Get.
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && g.info.Selections[method] == nil && g.info.Uses[method.Sel] == nil {
		if slices.Contains([]string{"Go", "AfterFunc"}, method.Sel.Name) {
			g.report(call.Pos(), "threads, by %s", name)
		} else if slices.Contains([]string{"Get", "Put"}, method.Sel.Name) {
			g.written(method.X)
		}
	}
}
