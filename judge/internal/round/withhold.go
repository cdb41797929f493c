package round

import (
	"encoding/base32"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/level"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
)

// Public returns the round less what the organizer withholds. Without authors, each
// entry has a pseudonym that holds for the whole event, and no text names a person.
func (r *Round) Public(event *config.Event) (*Round, error) {
	show := event.Publish
	if show.Authors && show.Passed && !slices.ContainsFunc(r.Contests, hasPrivateAuthor) {
		return r, nil
	}
	var names *Pseudonyms
	if !show.Authors {
		var err error
		if names, err = NewPseudonyms(event, r); err != nil {
			return nil, err
		}
	}
	public := *r
	public.Contests = nil
	for _, contest := range r.Contests {
		c := *contest
		if !show.Passed {
			c.Input.PassMark, c.Results.PassMark, c.Reference = rank.PassMark{}, nil, nil
		}
		if names != nil {
			names.rename(&c)
		} else {
			dropPrivateAuthors(&c)
		}
		c.Input.Fill(&c.Results)
		public.Contests = append(public.Contests, &c)
	}
	if r.Overall != nil {
		public.Overall = Overall(r.Overall.Method, public.Contests)
	}
	return &public, nil
}

// privateWord matches a mail address or a student number, with any brackets around it.
var privateWord = regexp.MustCompile(`\S+@\S+\.\S+|[(<\[]?\b[a-zA-Z]{0,2}\d{5,}\b[)>\]]?`)

func hasPrivateAuthor(c *Contest) bool {
	return slices.ContainsFunc(c.Input.Entries, func(e rank.Entry) bool { return slices.ContainsFunc(e.Standing.Authors, privateWord.MatchString) })
}

// dropPrivateAuthors changes a copy of a contest, so that its authors have only their names.
func dropPrivateAuthors(c *Contest) {
	c.Input.Entries = slices.Clone(c.Input.Entries)
	for i, entry := range c.Input.Entries {
		var names []string
		for _, author := range entry.Standing.Authors {
			if name := strings.Trim(strings.Join(strings.Fields(privateWord.ReplaceAllString(author, "")), " "), " ,;"); name != "" {
				names = append(names, name)
			}
		}
		c.Input.Entries[i].Standing.Authors = names
	}
}

// Overall ranks over contests. It returns nil for an empty method.
func Overall(method results.OverallMethod, judged []*Contest) *results.Overall {
	var contests []rank.OverallContest
	var start time.Time
	for _, contest := range judged {
		contests = append(contests, rank.OverallContest{Results: contest.Results, Submissions: contest.History})
		if begins := contest.Settings.Start; !begins.IsZero() && (start.IsZero() || begins.Before(start)) {
			start = begins
		}
	}
	return rank.Overall(method, start, contests)
}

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
				p.entries[disk.Fold(entry.Standing.Entry)] = true
				for _, word := range nameWords.FindAllString(strings.Join(entry.Standing.Authors, " ")+" "+entry.Standing.Entry, -1) {
					p.people[disk.Fold(word)] = true
				}
			}
		}
	}
	return p, err
}

// Of returns an entry's pseudonym. It tells nothing of the name without the event's secret.
func (p *Pseudonyms) Of(entry string) string {
	const length = 5 // bytes, so that two of 5,000 entries share one in 1 event of 90,000
	return "entry-" + strings.ToLower(base32.HexEncoding.EncodeToString(p.secret.Derive("pseudonym", disk.Fold(entry))[:length]))
}

var (
	// nameWords leaves out words that are too short to tell who is meant.
	nameWords  = regexp.MustCompile(`[\pL\pM]{3,}|\d{5,}`)
	entryWords = regexp.MustCompile(`[\pL\pM\d]+(?:[-_.][\pL\pM\d]+)*`)
)

// scrub takes the names out of a text that the organizer wrote.
func (p *Pseudonyms) scrub(s string) string {
	return entryWords.ReplaceAllStringFunc(s, func(word string) string {
		if p.entries[disk.Fold(word)] && len(word) > 1 {
			return p.Of(word)
		}
		return nameWords.ReplaceAllStringFunc(word, func(part string) string {
			if p.people[disk.Fold(part)] {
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
		for _, name := range append([]string{c.Entries[i].Name}, c.Input.Entries[i].Standing.Authors...) {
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
	switch isFinding := func(note string) bool { return strings.HasSuffix(standing.Reason, note) }; {
	case standing.Status == results.BuildError:
		standing.Reason = "the message is withheld, since it may name an author"
	case standing.Status == results.Disqualified && slices.ContainsFunc(standing.Notes, isFinding):
		standing.Reason = "breaks a source rule"
	case standing.Status == results.Disqualified:
		standing.Reason = p.scrub(standing.Reason)
	}
	if p.scrub(standing.Name) != standing.Name {
		standing.Name = ""
	}
	standing.Entry, standing.Authors, standing.Notes = p.Of(standing.Entry), nil, nil
	return standing
}

// NamedIn says that what an entry printed names it or one of its authors, where those are withheld.
func (e Entry) NamedIn(output []byte) bool {
	if len(e.withheld) == 0 {
		return false
	}
	folded := disk.Fold(string(output))
	return slices.ContainsFunc(e.withheld, func(name string) bool { return strings.Contains(folded, name) })
}
