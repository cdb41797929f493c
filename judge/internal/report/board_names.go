package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/results"
)

// cells measures text the same way in every locale.
var cells = &runewidth.Condition{StrictEmojiNeutral: true}

// textWidth is the number of terminal cells that a text takes.
func textWidth(text string) int {
	return cells.StringWidth(text)
}

// Clip shortens a text to a width, and marks the cut.
func Clip(text string, width int) string {
	return cells.Truncate(text, width, "…")
}

// Line makes any text fit for a cell or a sentence.
func Line(text string) string {
	return strings.TrimSpace(notInXML.Replace(human.SafeLine(text)))
}

var notInXML = strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd")

// Title names a round.
func Title(round results.Round) string {
	title, name := Line(round.Title), Line(round.Round)
	if title != "" && name != "" {
		return title + ": " + name
	}
	return cmp.Or(title, name, "Results")
}

// Name is what an entry is called in its contest. Entrants choose their display
// names, so one that could be taken for another entry is followed by the real one.
func Name(contest results.Contest, standing results.Standing) string {
	const longest = 60
	entry, name := Line(standing.Entry), Clip(Line(standing.Name), longest)
	if name == "" {
		return cmp.Or(entry, fmt.Sprintf("%q", standing.Entry))
	}
	for _, other := range contest.Standings {
		if other.Entry != standing.Entry && (other.Entry == name || strings.TrimSpace(other.Name) == strings.TrimSpace(standing.Name)) {
			return name + " (" + entry + ")"
		}
	}
	return name
}

// joinWords joins words as a sentence does: a, b and c.
func joinWords(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

var (
	portable   = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,47}$`)
	reserved   = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d|index)$`)
	unportable = regexp.MustCompile(`[^a-z0-9]+`)
)

// Slug turns a name into a file name that is safe in a URL and on every file
// system, also on one that ignores case. Different names get different slugs.
func Slug(name string) string {
	if portable.MatchString(name) && !reserved.MatchString(name) {
		return name
	}
	stem := strings.Trim(unportable.ReplaceAllString(strings.ToLower(name), "-"), "-")
	sum := sha256.Sum256([]byte(name))
	// No portable name has a tilde, so none can collide with this.
	return fmt.Sprintf("%.32s~%x", cmp.Or(stem, "x"), sum[:6])
}
