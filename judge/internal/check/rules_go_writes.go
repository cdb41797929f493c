package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
)

// noteAliases notes the variables and parameters through which a table can be reached.
func (g *goCheck) noteAliases(node ast.Node) {
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			if name, ok := target.(*ast.Ident); ok {
				g.rebound[g.info.Uses[name]] = true
				if len(node.Lhs) == len(node.Rhs) {
					g.bind(g.info.Defs[name], node.Rhs[i])
				}
			}
		}
	case *ast.ValueSpec:
		for i := 0; i < len(node.Names) && len(node.Names) == len(node.Values); i++ {
			g.bind(g.info.Defs[node.Names[i]], node.Values[i])
		}
	case *ast.RangeStmt:
		g.bound[ast.Unparen(node.X)] = nil
		if name, ok := node.Value.(*ast.Ident); ok {
			g.bind(g.info.Defs[name], &ast.IndexExpr{X: node.X})
		}
	case *ast.SelectorExpr:
		if selection := g.info.Selections[node]; selection != nil && selection.Kind() == types.MethodVal {
			if receiver := selection.Obj().(*types.Func).Origin().Signature().Recv(); receiver != nil {
				g.bind(receiver, node.X)
			}
		}
	case *ast.CallExpr:
		if function, ok := g.info.Types[node.Fun].Type.(*types.Signature); ok && !function.Variadic() && function.Params().Len() == len(node.Args) {
			for i, argument := range node.Args {
				g.bind(function.Params().At(i).Origin(), argument)
			}
		}
	}
}

func (g *goCheck) bind(variable types.Object, value ast.Expr) {
	if variable == nil {
		return
	}
	switch variable.Type().Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		g.aliases[variable] = append(g.aliases[variable], value)
		g.bound[ast.Unparen(value)] = variable
	}
}

// followed says that writes through this address will be seen where they happen.
func (g *goCheck) followed(address ast.Expr) bool {
	variable, bound := g.bound[address]
	return bound && (variable == nil || !g.rebound[variable])
}

// assigned is written, but for variables that are only given a new value.
func (g *goCheck) assigned(targets ...ast.Expr) {
	g.written(slices.DeleteFunc(slices.Clone(targets), func(target ast.Expr) bool {
		name, ok := target.(*ast.Ident)
		return ok && !g.tables[g.info.Uses[name]]
	})...)
}

// written reports the tables that these expressions are a part of, or lead to.
func (g *goCheck) written(targets ...ast.Expr) {
	for _, target := range targets {
		if target != nil {
			g.trace(target, target.Pos())
		}
	}
}

func (g *goCheck) trace(target ast.Expr, write token.Pos) {
	switch target := target.(type) {
	case *ast.ParenExpr:
		g.trace(target.X, write)
	case *ast.StarExpr:
		g.trace(target.X, write)
	case *ast.UnaryExpr:
		g.trace(target.X, write)
	case *ast.IndexExpr:
		g.trace(target.X, write)
	case *ast.SliceExpr:
		g.trace(target.X, write)
	case *ast.SelectorExpr:
		g.trace(target.X, write)
		g.trace(target.Sel, write)
	case *ast.Ident:
		object := g.info.Uses[target]
		if object == nil {
			return
		}
		if g.tables[object] {
			delete(g.tables, object)
			at := g.place(write)
			g.report(object.Pos(), "the global variable %s keeps state between calls (%s:%d may change it); make it local",
				target.Name, path.Base(at.file), at.line)
		}
		values := g.aliases[object]
		delete(g.aliases, object) // a recursive call leads back to it
		for i := 0; i < len(values) && !g.rebound[object]; i++ {
			g.trace(values[i], write)
		}
	}
}
