package report

import (
	"embed"
	"html/template"
	"io/fs"
	"strconv"
	"sync"
)

//go:embed pages/*.html assets/*.css assets/*.js assets/*.svg
var embedded embed.FS

// Assets returns the style sheets, scripts and the icon of the pages, by their bare names.
func Assets() fs.FS {
	assets, _ := fs.Sub(embedded, "assets") // fails only for a malformed name
	return assets
}

// Templates returns a new set of the HTML templates, to which the caller may add
// its own. They need no inline script or style. These are meant to be shared:
//
//	top, bottom   the frame of a [Page], before and after its content
//	head          empty; a caller may define it to add to the page's <head>
//	account       empty; a caller may define it to add to the page's header
//	sentence      a [Sentence]
//	table         a [TableView]
//	standings     a [StandingsView]
//	search        the field that filters the page's tables by entry
//	replay        the player for a [Page] whose Body is a [ReplayView]
func Templates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"percent": func(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" },
	}).ParseFS(embedded, "pages/*.html"))
}

// templates is parsed on first use, so that no other command pays for it.
var templates = sync.OnceValue(Templates)

// A Page is what surrounds the content of every page. The templates top and
// bottom also take a struct that embeds one.
type Page struct {
	// Assets is the address of the folder of [Assets], with its last slash.
	Assets string
	// Home names the whole site, and leads to its front page.
	Home  Link
	Title string
	Nav   []Link
	// Static puts the content security policy into the page, for want of a server to send it.
	Static bool
	Body   any
}

// A Link is a text with the address that it leads to.
type Link struct {
	Text, Href string
	// Current marks the part of the site that the reader is in.
	Current bool
}

// A TableView is a sortable table whose rows may lead to other pages.
type TableView struct {
	Table
	// Label tells the table from the others on its page.
	Label string
	// Hrefs has the address of each row that has one. The cell in LinkColumn carries it.
	Hrefs      []string
	LinkColumn int
}

// Href returns the address that a cell leads to, or none.
func (t TableView) Href(row, column int) string {
	if column != t.LinkColumn || row >= len(t.Hrefs) {
		return ""
	}
	return t.Hrefs[row]
}
