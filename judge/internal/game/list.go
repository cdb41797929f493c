package game

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

// A List maps the name of each game to a function that returns it with its keys at their defaults.
type List map[string]func() Game

// Names lists the games.
func (l List) Names() []string { return slices.Sorted(maps.Keys(l)) }

// New returns a game with its own keys at their defaults.
func (l List) New(name string) (Game, error) {
	newGame, ok := l[name]
	if !ok {
		return nil, fmt.Errorf("there is no game %s; %s", text.Quote(name), human.Suggest(name, l.Names()))
	}
	return newGame(), nil
}

// Open returns the game that a spec describes.
func (l List) Open(spec Spec) (Game, error) {
	g, err := l.New(spec.Name)
	if err != nil {
		return nil, err
	}
	return g, json.Unmarshal(spec.Keys, g)
}

// A Spec is a game with its keys as a plain value, to be stored or sent.
type Spec struct {
	Name     string          `json:"name"`
	Revision int             `json:"revision"`
	Keys     json.RawMessage `json:"keys"`
	// Assets is the hash of a stored tree with the files that the game needs besides its levels, if it has any.
	Assets string `json:"assets,omitempty"`
}

// Describe returns the spec of a game.
func Describe(name string, g Game) (Spec, error) {
	keys, err := json.Marshal(g)
	spec := Spec{Name: name, Revision: g.Rules().Revision, Keys: keys}
	if task, ok := g.(Task); ok && len(task.Assets()) > 0 {
		spec.Assets = task.Assets().Hash()
	}
	return spec, err
}
