package config

import (
	"strings"

	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// A PassMark says what an entry must do to pass. At most one field is set.
type PassMark struct {
	// Reference asks to beat the game's reference entry.
	Reference bool
	// Entry names the entry to beat.
	Entry string `yaml:"entry"`
	// Score is the total to reach.
	Score *float64 `yaml:"score"`
	// Public, if set, asks to get all public levels right.
	Public All `yaml:"public"`
	// Levels gives a score for each level, whose sum is to be beaten. A kit
	// states the mark so, without giving its source away.
	Levels map[string]float64 `yaml:"levels"`

	node strictyaml.Node
}

// All is the one value of `pass-mark: {public: all}`.
type All string

// Choices lists the valid values.
func (All) Choices() []string { return []string{"all"} }

// UnmarshalNode reads the word or the map.
func (p *PassMark) UnmarshalNode(node strictyaml.Node) error {
	*p = PassMark{node: node}
	word, isWord := node.Scalar()
	pairs, _ := node.Pairs() // what is neither is refused below
	switch {
	case isWord && (strings.EqualFold(word, "reference") || strings.EqualFold(word, "none")):
		p.Reference = strings.EqualFold(word, "reference")
		return nil
	case len(pairs) == 1 && !pairs[0].Value.IsNull():
		return node.Fill(p)
	}
	return node.Errorf("expected one of: reference, none, {entry: NAME}, {score: N}, {public: all}")
}

// MarshalYAML writes what UnmarshalNode reads.
func (p PassMark) MarshalYAML() (any, error) {
	switch {
	case p.Reference:
		return "reference", nil
	case p.Entry != "":
		return map[string]any{"entry": p.Entry}, nil
	case p.Score != nil:
		return map[string]any{"score": *p.Score}, nil
	case p.Public != "":
		return map[string]any{"public": p.Public}, nil
	case p.Levels != nil:
		return map[string]any{"levels": p.Levels}, nil
	}
	return "none", nil
}

func (p PassMark) check(c *Contest) error {
	switch rules := c.Game.Rules(); {
	case p.Reference && rules.Reference == nil:
		return p.node.Errorf("%s has no reference entry to beat; use {score: N} or {public: all}", c.GameName)
	case p.Entry != "" && c.Ranking.Strict && !c.Ranking.Points:
		return p.node.Errorf("all ranked entries of %s have the same score, so none could beat that of %s; use {public: all} to pass them all", c.Name, text.Quote(p.Entry))
	case p.Public != "" && c.Public != nil && len(c.Public) == 0:
		return p.node.Errorf("%s has no public levels, so every entry would pass; list some under `public`, or use {score: N}", c.Name)
	}
	return nil
}
