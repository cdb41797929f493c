package config

import (
	"bytes"
	"errors"
	"maps"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/podium/podium/judge/internal/strictyaml"
)

// ForContestants returns a contests.yaml with one contest: the keys that shape a
// self-test, and then those given. Keys are chosen by name, so that no new one
// can reach contestants unnoticed.
func (e *Event) ForContestants(c *Contest, given map[string]any) ([]byte, error) {
	keys := map[string]any{"game": c.GameName, "limits": c.Limits.Format()}
	for _, key := range slices.Concat(strictyaml.Keys(&c.Policy, c.Game), []string{"rules", "timing", "entry-defaults", "require", "max-team"}) {
		if value := c.node.Lookup(key); !value.IsNull() {
			keys[key] = value
		}
	}
	if !c.Deadline.IsZero() {
		keys["deadline"] = c.Deadline.Last()
	}
	maps.Copy(keys, given)
	file := struct {
		Title     string         `yaml:"title,omitempty"`
		Languages any            `yaml:"languages,omitempty"`
		Contests  map[string]any `yaml:"contests"`
	}{Title: e.Title, Contests: map[string]any{c.Name: keys}}
	if languages := e.node.Lookup("languages"); !languages.IsNull() {
		file.Languages = &languages
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(file), encoder.Close())
	return out.Bytes(), err
}
