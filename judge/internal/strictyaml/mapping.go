package strictyaml

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// A Pair is one key of a map with its value.
type Pair struct {
	Name       string
	Key, Value Node
}

// Pairs returns the keys of a map in the order of the file, then those that `<<` merges in.
func (n Node) Pairs() ([]Pair, error) {
	if n.IsNull() {
		return nil, nil
	}
	if n.yaml.Kind != yaml.MappingNode {
		return nil, n.mismatch("keys with values (key: value)")
	}
	var pairs, merged []Pair
	lines := map[string]int{}
	for rest := n.yaml.Content; len(rest) > 0; rest = rest[2:] {
		key := n.child("", rest[0])
		if key.yaml.Kind != yaml.ScalarNode {
			return nil, key.mismatch("a key")
		}
		name := key.yaml.Value
		value := n.child(name, rest[1])
		if first, twice := lines[name]; twice {
			return nil, key.Errorf("the key %s is already on line %d; keep one of them", text.Quote(name), first)
		}
		lines[name] = key.yaml.Line
		if joined := decimalComma(rest); joined != nil {
			value.yaml, rest = joined, rest[2:]
		}
		if key.yaml.Tag != "!!merge" {
			pairs = append(pairs, Pair{name, key, value})
			continue
		}
		for _, item := range value.items() {
			more, err := item.Pairs()
			if err != nil {
				return nil, err
			}
			merged = append(merged, more...)
		}
	}
	for _, pair := range merged {
		if _, overridden := lines[pair.Name]; !overridden {
			pairs, lines[pair.Name] = append(pairs, pair), pair.Key.yaml.Line
		}
	}
	return pairs, nil
}

var splitNumber = regexp.MustCompile(`^\d+,\d`)

// decimalComma fixes {time: 1,5s}, which YAML reads as a 1 and a key 5s.
func decimalComma(rest []*yaml.Node) *yaml.Node {
	if len(rest) < 4 {
		return nil
	}
	whole, fraction := rest[1], rest[2]
	joined := *whole
	joined.Value += "," + fraction.Value
	adjacent := fraction.Line == whole.Line && fraction.Column == whole.Column+len(whole.Value)+1
	if adjacent && rest[3].Tag == "!!null" && splitNumber.MatchString(joined.Value) {
		return &joined
	}
	return nil
}

// items returns the elements of a list. Any other value is a list of one.
func (n Node) items() []Node {
	if n.yaml.Kind != yaml.SequenceNode {
		return []Node{n}
	}
	items := make([]Node, len(n.yaml.Content))
	for i, item := range n.yaml.Content {
		items[i] = n.child(n.key, item)
	}
	return items
}

// Lookup returns the value of a key of a map, or the zero Node.
func (n Node) Lookup(key string) Node {
	pairs, _ := n.Pairs() // what is no map has no such key
	for _, pair := range pairs {
		if strings.EqualFold(pair.Name, key) {
			return pair.Value
		}
	}
	return Node{file: n.file}
}

// Fill reads a map into the fields of several structs, given as pointers; a
// nil is passed over. Fields that the map does not name keep their values.
func (n Node) Fill(targets ...any) error {
	if err := n.fill(fieldsOf(targets)); err != nil {
		return err
	}
	for _, target := range targets {
		if err := n.validate(target); err != nil {
			return err
		}
	}
	return nil
}

func (n Node) fill(fields map[string]reflect.Value) error {
	pairs, err := n.Pairs()
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, pair := range pairs {
		name := strings.ToLower(pair.Name)
		field, known := fields[name]
		if !known {
			return pair.Key.Errorf("unknown key %s; %s", text.Quote(pair.Name), human.Suggest(name, slices.Sorted(maps.Keys(fields))))
		}
		if seen[name] {
			return pair.Key.Errorf("the key %s is given twice; keep one of them", text.Quote(name))
		}
		seen[name], pair.Value.key = true, name
		if err := pair.Value.decode(field); err != nil {
			return err
		}
	}
	return nil
}

// Keys lists the keys that [Node.Fill] accepts for the same targets.
func Keys(targets ...any) []string {
	return slices.Sorted(maps.Keys(fieldsOf(targets)))
}

func fieldsOf(targets []any) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for _, target := range targets {
		if target == nil {
			continue
		}
		for field, value := range reflect.ValueOf(target).Elem().Fields() {
			switch name, options, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
			case options == "inline":
				maps.Copy(fields, fieldsOf([]any{value.Addr().Interface()}))
			case name != "" && name != "-":
				fields[name] = value
			}
		}
	}
	return fields
}

// Without returns a map less some keys.
func (n Node) Without(keys ...string) Node {
	pairs, _ := n.Pairs() // what is no map has no keys
	return n.withPairs(slices.DeleteFunc(pairs, func(pair Pair) bool { return slices.Contains(keys, strings.ToLower(pair.Name)) }))
}

// Merge returns a map with the keys of another laid over its own. The values of the
// nested keys are merged in the same way at every depth, and all others are replaced.
func (n Node) Merge(over Node, nested ...string) Node {
	return n.merge(over, func(key string) bool { return slices.Contains(nested, strings.ToLower(key)) })
}

func (n Node) merge(over Node, nested func(key string) bool) Node {
	pairs, err := n.Pairs()
	more, overErr := over.Pairs()
	switch {
	case over.IsNull():
		return n
	case err != nil || overErr != nil || n.IsNull():
		return over
	}
	for _, pair := range more {
		at := slices.IndexFunc(pairs, func(p Pair) bool { return strings.EqualFold(p.Name, pair.Name) })
		if at < 0 {
			pairs = append(pairs, pair)
			continue
		}
		if nested(pair.Name) && !pair.Value.IsNull() {
			pair.Value = pairs[at].Value.merge(pair.Value, func(string) bool { return true })
		}
		pairs[at] = pair
	}
	return n.withPairs(pairs)
}

func (n Node) withPairs(pairs []Pair) Node {
	if n.IsNull() || n.yaml.Kind != yaml.MappingNode {
		return n
	}
	mapping := *n.yaml
	mapping.Content = nil
	for _, pair := range pairs {
		mapping.Content = append(mapping.Content, pair.Key.yaml, pair.Value.yaml)
	}
	n.yaml = &mapping
	return n
}
