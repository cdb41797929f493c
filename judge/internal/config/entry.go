package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/text"
)

// EntryFile is the optional file in which an entry describes itself.
const EntryFile = "entry.yaml"

// An Entry holds the keys of entry.yaml.
type Entry struct {
	// Name is for display only.
	Name     string         `yaml:"name"`
	Authors  Authors        `yaml:"authors"`
	Settings build.Settings `yaml:",inline"`
	// AuthorsInDoubt is as in [ParseAuthors].
	AuthorsInDoubt bool
	// Keys holds the game's own, or is nil.
	Keys any
}

func (c *Contest) newEntry() *Entry {
	entry := &Entry{}
	if newKeys := c.Game.Rules().NewEntryKeys; newKeys != nil {
		entry.Keys = newKeys()
	}
	return entry
}

func (e *Entry) targets() []any { return []any{e, e.Keys} }

// Entry reads an entry's entry.yaml, whose data may be empty, over the contest's
// defaults and under the organizer's override. An error is the entrant's, and comes
// with the authors that could be read, since they are still to be graded.
func (c *Contest) Entry(name, file string, data []byte) (Entry, error) {
	entry := c.newEntry()
	own, err := strictyaml.Parse(file, data, strictyaml.Keys(entry.targets()...))
	err = cmp.Or(
		err,
		c.entryDefaults.Fill(entry.targets()...),
		own.Lookup("authors").Decode(&entry.Authors),
		own.Fill(entry.targets()...),
		c.Override(name).keys.Fill(append(entry.targets(), new(EntryOverride), new(extension))...),
	)
	for _, keys := range []strictyaml.Node{c.entryDefaults, own, c.Override(name).keys} {
		if authors := keys.Lookup("authors"); authors.Given() {
			line, _ := authors.Scalar() // a list leaves no doubt
			_, entry.AuthorsInDoubt = ParseAuthors(line)
		}
	}
	return *entry, err
}

// An EntryOverride is what the organizer has set for one entry.
type EntryOverride struct {
	Expect           Expectation `yaml:"expect"`
	OutOfCompetition bool        `yaml:"out-of-competition"`
	// Disqualified is the reason, or empty.
	Disqualified string `yaml:"disqualified"`
	// Deadline, unless zero, takes the place of the contest's.
	Deadline human.Moment

	name, keys strictyaml.Node
}

// SetsAuthors says that the organizer has named the entry's authors.
func (o EntryOverride) SetsAuthors() bool { return o.keys.Lookup("authors").Given() }

type extension struct {
	Deadline strictyaml.Node `yaml:"deadline"`
}

// An Expectation is a verdict that some run of an entry must get, or a status
// that the entry must get. With ok, every run must get it.
type Expectation string

// Choices lists the valid values.
func (Expectation) Choices() []string {
	choices := []string{string(results.BuildError), string(results.Disqualified)}
	for _, verdict := range []results.Verdict{
		results.OK, results.WrongAnswer, results.Crash, results.TimeLimit, results.MemoryLimit, results.OutputLimit,
		results.ProtocolError, results.NotHome, results.Starved, results.StepTimeout,
	} {
		choices = append(choices, string(verdict))
	}
	return choices
}

// Override returns what the organizer has set for an entry, which is zero for most.
func (c *Contest) Override(entry string) EntryOverride {
	return c.Overrides[disk.Fold(entry)]
}

// LastClose is when the last entry may no longer hand in. It is zero if there is no deadline.
func (c *Contest) LastClose() time.Time {
	last := c.Closes("")
	for entry := range c.Overrides {
		if closes := c.Closes(entry); closes.After(last) {
			last = closes
		}
	}
	return last
}

// DeadlineOf returns an entry's extended deadline, or else the contest's.
func (c *Contest) DeadlineOf(entry string) human.Moment {
	if extended := c.Override(entry).Deadline; !extended.IsZero() {
		return extended
	}
	return c.Deadline
}

func (c *Contest) readOverrides(node strictyaml.Node) error {
	pairs, err := node.Pairs()
	if err != nil {
		return err
	}
	c.Overrides = map[string]EntryOverride{}
	for _, pair := range pairs {
		if _, twice := c.Overrides[disk.Fold(pair.Name)]; twice {
			return pair.Key.Errorf("the entry %s is named twice; keep one of them", text.Quote(pair.Name))
		}
		override, extended := EntryOverride{name: pair.Key, keys: pair.Value}, extension{}
		if err := pair.Value.Fill(append(c.newEntry().targets(), &override, &extended)...); err != nil {
			return err
		}
		reason := pair.Value.Lookup("disqualified")
		if reason.Given() && slices.Contains([]string{"", "true", "false", "yes", "no"}, strings.ToLower(strings.TrimSpace(override.Disqualified))) {
			return reason.Errorf(`give the reason in quotes, as in "keeps a table between calls", or remove the key`)
		}
		if override.Deadline, err = c.moment(extended.Deadline); err != nil {
			return err
		}
		// An extension of an earlier round's deadline must not cut this round's short.
		inherited := c.SetsInRound("deadline") && !c.roundKeys.Lookup("entries").Lookup(pair.Name).Lookup("deadline").Given()
		if inherited && !override.Deadline.IsZero() && override.Deadline.End.Before(c.Deadline.End) {
			override.Deadline = c.Deadline
		}
		c.Overrides[disk.Fold(pair.Name)] = override
	}
	return nil
}

// CheckEntries refuses an override or a pass mark that names none of the entries,
// since a slip of the pen would let a disqualified entry win. An extended
// deadline alone may name an entry that is still to come.
func (c *Contest) CheckEntries(names []string) error {
	known := map[string]bool{}
	for _, name := range names {
		known[disk.Fold(name)] = true
	}
	unknown := func(node strictyaml.Node) error {
		return node.Errorf("%s has no entry %s; %s", c.Name, text.Quote(node.String()), human.Suggest(node.String(), names))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Overrides)) {
		override := c.Overrides[name]
		if keys, _ := override.keys.Pairs(); !known[name] && override.name.Given() && (override.Deadline.IsZero() || len(keys) > 1) {
			return unknown(override.name)
		}
	}
	if c.PassMark.Entry != "" && !known[disk.Fold(c.PassMark.Entry)] {
		return unknown(c.PassMark.node.Lookup("entry"))
	}
	return nil
}

// With returns the override's keys that say how the entry is built and run, and some more.
func (o EntryOverride) With(keys map[string]any) map[string]any {
	pairs, _ := o.keys.Without(append(strictyaml.Keys(&o, new(extension)), "authors")...).Pairs() // they have been read before
	for _, pair := range pairs {
		keys[pair.Name] = pair.Value
	}
	return keys
}
