package round

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/rank"
	"github.com/podium/podium/judge/results"
)

// Public returns the round less what the organizer withholds. Without authors, each
// entry has a pseudonym that holds for the whole event, and no text names a person.
func (r *Round) Public(event *config.Event) (*Round, error) {
	show, class := event.Publish, event.HasClass()
	if show.Authors && show.Passed && !class && !slices.ContainsFunc(r.Contests, hasPrivateAuthor) {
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
		if class {
			dropIDs(&c)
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
		c.Input.Entries[i].Standing.Authors = namesOnly(entry.Standing.Authors)
	}
}

func namesOnly(authors []string) (names []string) {
	for _, author := range authors {
		if name := strings.Trim(strings.Join(strings.Fields(privateWord.ReplaceAllString(author, "")), " "), " ,;"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// WithoutIDs returns a standing whose name and authors are as [Round.Public] would leave them.
func WithoutIDs(event *config.Event, standing results.Standing) results.Standing {
	if standing.Authors = namesOnly(standing.Authors); idPattern.MatchString(standing.Name) && event.HasClass() {
		standing.Name = ""
	}
	return standing
}

// idPattern matches a mail address or a student number, also within a word.
var idPattern = regexp.MustCompile(`\S+@\S+\.\S+|\d{5,}`)

// dropIDs changes a copy of a contest, so that no text quotes a student's id, as the names of their files often do.
func dropIDs(c *Contest) {
	c.Entries, c.Input.Entries = slices.Clone(c.Entries), slices.Clone(c.Input.Entries)
	for i := range c.Input.Entries {
		standing := &c.Input.Entries[i].Standing
		if idPattern.MatchString(standing.Name) {
			standing.Name = ""
		}
		withholdQuotes(standing)
		standing.Reason = idPattern.ReplaceAllString(standing.Reason, "[id]")
	}
}

// withholdQuotes takes the messages that quote an entry's files out of its standing.
func withholdQuotes(standing *results.Standing) {
	switch isFinding := func(note string) bool { return strings.HasSuffix(standing.Reason, note) }; {
	case standing.Status == results.BuildError:
		standing.Reason = "the message is withheld, since it may name an author"
	case standing.Status == results.Disqualified && slices.ContainsFunc(standing.Notes, isFinding):
		standing.Reason = "breaks a source rule"
	}
	standing.Notes = nil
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
