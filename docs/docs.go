// Package docs holds the manual, so that kits and the server can show its pages to
// contestants, and the JSON Schema of contests.yaml.
package docs

import "embed"

//go:embed *.md
var pages embed.FS

// Page returns a page of the manual by its file name, such as "hamster.md".
func Page(name string) ([]byte, error) {
	return pages.ReadFile(name)
}

// SchemaFile is the name under which an event keeps its copy of [Schema].
const SchemaFile = "contests.schema.json"

// Schema is the JSON Schema of contests.yaml. A test generates it from the types that read that file.
//
//go:embed contests.schema.json
var Schema []byte
