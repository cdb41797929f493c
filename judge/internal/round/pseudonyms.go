package round

import (
	"encoding/base32"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
)

// Pseudonyms hide who is behind an event's entries.
type Pseudonyms struct {
	secret level.Secret
	// entries and people hold the folded names of all entries, and the words of all names.
	entries, people map[string]bool
}

// NewPseudonyms returns those of an event, which know the names in some rounds.
func NewPseudonyms(event *config.Event, rounds ...*Round) (*Pseudonyms, error) {
	secret, err := level.LoadSecret(event)
	p := &Pseudonyms{secret, map[string]bool{}, map[string]bool{}}
	for _, r := range rounds {
		for _, contest := range r.Contests {
			for _, entry := range contest.Input.Entries {
				p.add(entry.Standing.Entry, entry.Standing.Authors)
			}
			for _, late := range contest.Results.Late {
				p.add(late.Entry, nil)
			}
		}
	}
	return p, err
}

func (p *Pseudonyms) add(entry string, authors []string) {
	p.entries[disk.Fold(entry)] = true
	for _, word := range wordsOf(entry, authors) {
		p.people[word] = true
	}
}

// wordsOf returns the folded words that may tell who is behind an entry. The shortest
// words of its own name are left out, since they are seldom a person's.
func wordsOf(entry string, authors []string) []string {
	own := slices.DeleteFunc(nameWords.FindAllString(disk.Fold(entry), -1), func(word string) bool { return len(word) < 3 })
	return append(own, nameWords.FindAllString(disk.Fold(strings.Join(authors, " ")), -1)...)
}

// names says that a word is a name. In a script without spaces, the name may be a part of it.
func (p *Pseudonyms) names(word string) bool {
	word = disk.Fold(word)
	if strings.ContainsFunc(word, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	}) {
		for name := range p.people {
			if strings.Contains(word, name) {
				return true
			}
		}
	}
	return p.people[word]
}

// Of returns an entry's pseudonym. It tells nothing of the name without the event's secret.
func (p *Pseudonyms) Of(entry string) string {
	const length = 5 // bytes, so that two of 5,000 entries share one in 1 event of 90,000
	return "entry-" + strings.ToLower(base32.HexEncoding.EncodeToString(p.secret.Derive("pseudonym", disk.Fold(entry))[:length]))
}

var (
	// nameWords leaves out words that are too short to tell who is meant.
	nameWords  = regexp.MustCompile(`[\pL\pM]{2,}|\d{5,}`)
	entryWords = regexp.MustCompile(`[\pL\pM\d]+(?:[-_.][\pL\pM\d]+)*`)
)

// scrub takes the names out of a text that the organizer wrote.
func (p *Pseudonyms) scrub(s string) string {
	return entryWords.ReplaceAllStringFunc(s, func(word string) string {
		if p.entries[disk.Fold(word)] && len(word) > 1 {
			return p.Of(word)
		}
		return nameWords.ReplaceAllStringFunc(word, func(part string) string {
			if p.names(part) {
				return "[name]"
			}
			return part
		})
	})
}

// rename changes a copy of a contest. Its standings must then be filled in again.
func (p *Pseudonyms) rename(c *Contest) {
	c.PublishSources = false // they name their authors
	c.Entries, c.Input.Entries = slices.Clone(c.Entries), slices.Clone(c.Input.Entries)
	for i := range c.Entries {
		const shortest = 5 // a shorter name turns up in honest answers
		authors := c.Input.Entries[i].Standing.Authors
		for _, name := range slices.Concat([]string{c.Entries[i].Name}, authors, wordsOf("", authors)) {
			if len(name) >= shortest {
				c.Entries[i].withheld = append(c.Entries[i].withheld, disk.Fold(name))
			}
		}
		c.Input.Entries[i].Standing = p.Withhold(c.Input.Entries[i].Standing)
		c.Entries[i].Name = p.Of(c.Entries[i].Name)
	}
	if entry := c.Input.PassMark.Entry; entry != "" {
		c.Input.PassMark.Entry = p.Of(entry)
		c.Results.PassMark = &results.PassMark{Rule: strings.TrimSuffix(c.Results.PassMark.Rule, entry) + p.Of(entry)}
	}
	c.Results.Late, c.Results.Amendments = slices.Clone(c.Results.Late), slices.Clone(c.Results.Amendments)
	for i, late := range c.Results.Late {
		c.Results.Late[i].Entry = p.Of(late.Entry)
	}
	for i, amendment := range c.Results.Amendments {
		c.Results.Amendments[i].Why = p.scrub(amendment.Why)
	}
	history := map[string][]rank.Submission{}
	for entry, submissions := range c.History {
		history[p.Of(entry)] = submissions
	}
	c.History = history
}

// Withhold returns a standing under its pseudonym, without all that may name a person.
// People name files, classes and variables after themselves, and messages quote those.
func (p *Pseudonyms) Withhold(standing results.Standing) results.Standing {
	said := standing.Reason
	if withholdQuotes(&standing); standing.Status == results.Disqualified && standing.Reason == said {
		standing.Reason = p.scrub(standing.Reason)
	}
	within := func(word string) bool { return len(word) > 2 && strings.Contains(disk.Fold(standing.Name), word) }
	if p.scrub(standing.Name) != standing.Name || slices.ContainsFunc(wordsOf(standing.Entry, standing.Authors), within) {
		standing.Name = ""
	}
	standing.Entry, standing.Authors = p.Of(standing.Entry), nil
	return standing
}

// WithholdIDs adds the ids and mail addresses of an entry's people, by its index, in a contest that [Round.Public] has copied.
func (c *Contest) WithholdIDs(index int, ids []string) {
	for _, id := range ids {
		c.Entries[index].withheld = append(c.Entries[index].withheld, disk.Fold(id))
	}
}

// NamedIn says that what an entry printed has a name or an id that is withheld of it.
func (e Entry) NamedIn(output []byte) bool {
	if len(e.withheld) == 0 {
		return false
	}
	folded := disk.Fold(string(output))
	return slices.ContainsFunc(e.withheld, func(name string) bool { return strings.Contains(folded, name) })
}
