// Package games is the list of games. Each has its referee in a package beneath this one.
package games

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/games/hamster"
	"github.com/podium/podium/judge/internal/games/hashi"
	"github.com/podium/podium/judge/internal/games/icpc"
	"github.com/podium/podium/judge/internal/games/sokoslide"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/reference/text"
)

var list = map[string]func() game.Game{
	"sokoslide": sokoslide.New,
	"hashi":     hashi.New,
	"hamster":   hamster.New,
	"package":   icpc.New,
}

// Names lists the games.
func Names() []string {
	return slices.Sorted(maps.Keys(list))
}

// New returns a game with its own keys at their defaults.
func New(name string) (game.Game, error) {
	newGame, ok := list[name]
	if !ok {
		return nil, fmt.Errorf("there is no game %s; %s", text.Quote(name), human.Suggest(name, Names()))
	}
	return newGame(), nil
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
func Describe(name string, g game.Game) (Spec, error) {
	keys, err := json.Marshal(g)
	spec := Spec{Name: name, Revision: g.Rules().Revision, Keys: keys}
	if task, ok := g.(game.Task); ok && len(task.Assets()) > 0 {
		spec.Assets = task.Assets().Hash()
	}
	return spec, err
}

// Open returns the game that the spec describes.
func (s Spec) Open() (game.Game, error) {
	g, err := New(s.Name)
	if err != nil {
		return nil, err
	}
	return g, json.Unmarshal(s.Keys, g)
}
