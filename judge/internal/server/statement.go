package server

import (
	"bytes"
	"cmp"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	marktext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/podium/podium/docs"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/text"
)

// A statement is a task as its page shows it: Markdown, a PDF or plain text, and samples.
type statement struct {
	HTML      template.HTML
	PDF, Text string
	Samples   []game.Sample
	// NoKit is why the task has no kit, for the organizer to read.
	NoKit error

	// files are those that the page may ask for.
	files map[string][]byte
}

var statementTypes = map[string]string{
	".pdf": "application/pdf", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg",
	".gif": "image/gif", ".webp": "image/webp", ".svg": "image/svg+xml",
}

// readStatement takes the file that the key `statement` names, else a package's own, else the game's rules.
func readStatement(contest *config.Contest) (_ *statement, err error) {
	st, main := &statement{files: map[string][]byte{}}, contest.GameName+".md"
	var own game.Statement
	if contest.Task != nil {
		if own, err = contest.Task.Statement(); err != nil {
			return nil, err
		}
		_, st.NoKit = contest.Task.Handout()
		st.Samples = own.Samples
	}
	// Of the organizer's own folder, only what the statement shows is served.
	picture := func(name string) bool { return st.files[name] != nil }
	switch file := contest.Live.Statement; {
	case file != "":
		main = filepath.Base(file)
		st.files[main], err = os.ReadFile(file)
		picture = func(name string) bool {
			if filepath.IsLocal(name) {
				st.files[name], _ = os.ReadFile(filepath.Join(filepath.Dir(file), name)) // a missing picture is not found
			}
			return true
		}
	case contest.Task != nil:
		maps.Copy(st.files, own.Files)
		main = own.Main
	default:
		st.files[main], err = docs.Page(main)
	}
	if err != nil {
		return nil, err
	}
	base := href("contests", contest.Name, "statement")
	switch ext := strings.ToLower(path.Ext(main)); {
	case main == "":
		st.Text = "This task comes without a statement. The kit has its rules and samples."
	case ext == ".pdf":
		st.PDF = base + href(strings.Split(main, "/")...)
	case ext == ".md", ext == ".tex":
		source := st.files[main]
		if ext == ".tex" {
			source = texToMarkdown(text.Decode(source))
		}
		st.HTML, err = renderMarkdown(source, func(name string) string {
			if name = path.Join(path.Dir(main), name); statementTypes[strings.ToLower(path.Ext(name))] != "" && picture(name) {
				return base + href(strings.Split(name, "/")...)
			}
			return ""
		})
	default:
		st.Text = text.Decode(st.files[main])
	}
	return st, err
}

// renderMarkdown leaves raw HTML out. locate returns the address of a file beside the text, or none.
func renderMarkdown(source []byte, locate func(name string) string) (template.HTML, error) {
	source = []byte(text.Decode(source))
	markdown := goldmark.New(goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))))
	markdown.Parser().AddOptions(parser.WithAutoHeadingID(), parser.WithInlineParsers(util.Prioritized(formulaParser{}, 150)))
	document := markdown.Parser().Parse(marktext.NewReader(source))
	relocate := func(destination *[]byte) {
		if to, err := url.Parse(string(*destination)); err == nil && !to.IsAbs() && to.Path != "" && !path.IsAbs(to.Path) {
			*destination = []byte(cmp.Or(locate(to.Path), (&url.URL{Path: "/manual/" + to.Path, Fragment: to.Fragment}).String()))
		}
	}
	err := ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			relocate(&link.Destination)
		} else if image, ok := node.(*ast.Image); ok && entering {
			relocate(&image.Destination)
		}
		return ast.WalkContinue, nil
	})
	var out bytes.Buffer
	err = cmp.Or(err, markdown.Renderer().Render(&out, source, document))
	return template.HTML(out.String()), err
}

func (s *Server) statementFile(r *request) error {
	t, err := r.contest(r.PathValue("contest"))
	if err != nil {
		return err
	}
	st, err := t.statement()
	if err != nil {
		return err
	}
	name := r.PathValue("path")
	contentType := statementTypes[strings.ToLower(path.Ext(name))]
	if st.files[name] == nil || contentType == "" {
		return errNotFound
	}
	// The task's page frames the PDF, and a browser's viewer counts as an embedded object.
	r.w.Header().Set("Content-Security-Policy", "script-src 'none'; form-action 'none'; frame-ancestors 'self'")
	r.send(http.StatusOK, contentType, st.files[name])
	return nil
}

func (s *Server) manualPage(r *request) error {
	source, err := docs.Page(r.PathValue("page"))
	if err != nil {
		return errNotFound
	}
	body, err := renderMarkdown(source, func(string) string { return "" })
	if err != nil {
		return err
	}
	return s.show(r, page{Template: "manual", Title: "Manual", Body: body})
}
