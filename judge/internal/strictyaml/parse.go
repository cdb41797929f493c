// Package strictyaml fills structs from YAML and forgives nothing that could be a
// mistake. Every error has its file and line, and speaks of keys and values
// rather than of Go types.
//
// Fields are named by their `yaml` tags. A type may have the methods
// `Validate() error`, `Choices() []string`, `UnmarshalText` (for a scalar), or be
// an [Unmarshaler]. A single value stands for a list of one.
package strictyaml

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// MaxSize is the size in bytes of the largest file that is read.
const MaxSize = 1 << 20

// maxNodes bounds a document with its aliases expanded.
const maxNodes = 1 << 19

// A Node is a value at its place in a file. The zero Node is an absent value.
type Node struct {
	file string
	key  string // the nearest key above it, for messages
	yaml *yaml.Node
}

// Parse reads the one document of a file. A title above it is passed over,
// unless it could be one of keys that has lost its colon.
func Parse(file string, data []byte, keys []string) (Node, error) {
	if len(data) > MaxSize {
		return Node{}, text.Errorf(file, 0, "the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	var lines []string
	begun := false
	for line := range text.Lines(file, data) {
		if content := strings.TrimSpace(line.Text); !begun && content != "" && content[0] != '#' {
			if begun = !isTitle(content, keys); !begun {
				line.Text = ""
			}
		}
		lines = append(lines, line.Text)
	}
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n") + "\n"))
	root := Node{file: file}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return Node{}, syntaxError(file, lines, err)
		}
		next := Node{file: file}.child("", document.Content[0])
		if budget := maxNodes; !fits(next.yaml, 0, &budget) {
			return Node{}, next.Errorf("the values nest too deeply, or aliases repeat them too often; write them out")
		}
		if next.IsNull() {
			continue
		}
		if !root.IsNull() {
			return Node{}, text.Errorf(file, document.Line, "a second document starts here; remove the line with ---")
		}
		root = next
	}
}

func isTitle(line string, keys []string) bool {
	if strings.ContainsAny(line, ":{[") || strings.ContainsAny(line[:1], "-%") {
		return false
	}
	word, _, _ := strings.Cut(strings.Fields(line)[0], "=")
	_, distance := human.Nearest(word, keys)
	return distance > 1
}

func fits(node *yaml.Node, depth int, budget *int) bool {
	if *budget--; *budget < 0 || depth > 64 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, depth+1, budget)
	}
	for _, child := range node.Content {
		if !fits(child, depth+1, budget) {
			return false
		}
	}
	return true
}

var syntaxPattern = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxError(file string, lines []string, err error) error {
	match := syntaxPattern.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1]) // the library names no line for the first
	for i := max(line-1, 0); i < min(line+2, len(lines)); i++ {
		if strings.HasPrefix(strings.TrimLeft(lines[i], " "), "\t") {
			return text.Errorf(file, i+1, "this line is indented with a tab; YAML takes spaces only")
		}
	}
	return text.Errorf(file, max(line, 1),
		"not valid YAML (%s); check the indentation and colons here, and put quotes around a value that starts with * or holds a colon", match[2])
}

func (n Node) child(key string, node *yaml.Node) Node {
	if node.Alias != nil {
		node = node.Alias
	}
	return Node{file: n.file, key: key, yaml: node}
}

// Given says that the value's key is in the file, even if nothing follows it.
func (n Node) Given() bool { return n.yaml != nil }

// IsNull says that the value is absent or empty.
func (n Node) IsNull() bool {
	return n.yaml == nil || n.yaml.Kind == yaml.ScalarNode && n.yaml.Tag == "!!null"
}

// Scalar returns the text of a value that is neither a list nor a map.
func (n Node) Scalar() (string, bool) {
	if n.IsNull() || n.yaml.Kind != yaml.ScalarNode {
		return "", false
	}
	return n.yaml.Value, true
}

// Errorf returns an error at the value's line, under the name of its key.
func (n Node) Errorf(format string, args ...any) error {
	if n.key != "" {
		format, args = "%s: "+format, append([]any{n.key}, args...)
	}
	if n.yaml == nil {
		return text.Errorf(n.file, 0, format, args...)
	}
	return text.Errorf(n.file, n.yaml.Line, format, args...)
}

// String spells the value in one line, whatever its layout in the file.
func (n Node) String() string {
	if value, ok := n.Scalar(); ok || n.IsNull() {
		return value
	}
	var parts []string
	for _, item := range n.yaml.Content {
		parts = append(parts, n.child("", item).String())
	}
	return "[" + strings.Join(parts, " ") + "]"
}

// MarshalYAML writes the value as it was read, with its aliases written out and
// without its comments.
func (n Node) MarshalYAML() (any, error) {
	if n.IsNull() {
		return nil, nil
	}
	return bare(n.yaml), nil
}

func bare(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		node = node.Alias
	}
	clean := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		clean.Content = append(clean.Content, bare(child))
	}
	return clean
}
