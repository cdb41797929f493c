// Package docs holds the manual, so that `podium kit` can hand the rules to contestants.
package docs

import "embed"

//go:embed *.md
var pages embed.FS

// Page returns a page of the manual by its file name, such as "hamster.md".
func Page(name string) ([]byte, error) {
	return pages.ReadFile(name)
}
