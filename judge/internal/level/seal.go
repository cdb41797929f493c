package level

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/reference/text"
)

// A seal commits an organizer to a round's hidden levels before entries are
// in. The commitment is a salted hash: it tells nothing of the levels, and once
// the salt is revealed anyone can see that they were not changed.

const (
	format = 1
	// FileName is the name of both the private and the published file.
	FileName = "seal.json"
)

// A Seal is the content of seal.json.
type Seal struct {
	Format int    `json:"format"`
	Round  string `json:"round"`
	// From and Top are those of a final. They are private.
	From     string          `json:"from,omitempty"`
	Top      int             `json:"top,omitempty"`
	Contests []SealedContest `json:"contests"`
	// Amendments are private until the round is revealed. The results state their reasons.
	Amendments []Amendment `json:"amendments,omitempty"`
}

// A SealedContest is the commitment to one contest's hidden levels.
type SealedContest struct {
	Name       string    `json:"name"`
	Commitment string    `json:"commitment"`
	At         time.Time `json:"sealed_at"`
	// Salt and Lines are private. Lines has one element for each hidden level.
	Salt  string   `json:"salt,omitempty"`
	Lines []string `json:"lines,omitempty"`
	// Levels are all that the contest had then. They are private too, and older seals lack them.
	Levels []game.Level `json:"levels,omitempty"`
}

// Match returns a level for each sealed line: one of the candidates, or else one with just its name and hash.
func (c SealedContest) Match(candidates []game.Level) (levels []game.Level) {
	byLine := map[string]game.Level{}
	for _, l := range candidates {
		byLine[sealLine(l)] = l
	}
	for _, line := range c.Lines {
		l, known := byLine[line]
		if hash, quoted, _ := strings.Cut(line, " "); !known {
			l.Name, _ = strconv.Unquote(quoted) // podium has quoted it
			l.Hash, l.Hidden = hash, true
		}
		levels = append(levels, l)
	}
	return levels
}

// ReadSeal returns the seal in a folder. It has no contests if there is none.
func ReadSeal(dir string) (*Seal, error) {
	s := &Seal{Format: format}
	if err := disk.ReadJSON(filepath.Join(dir, FileName), format, s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return s, nil
}

// CheckPublished refuses a published seal that commits to anything but this private one.
func (s *Seal) CheckPublished(privateDir, publishedDir string) error {
	published, err := ReadSeal(publishedDir)
	if err != nil {
		return err
	}
	for _, contest := range published.Contests {
		if own, _ := s.Contest(contest.Name); own.Commitment != contest.Commitment {
			return text.Errorf(filepath.Join(publishedDir, FileName), 0,
				"this seal of %s is not the one in %s; restore that folder from a backup, or start a round of another name", contest.Name, privateDir)
		}
	}
	return nil
}

// Save writes the private seal.
func (s *Seal) Save(privateDir string) error {
	return disk.WriteJSON(filepath.Join(privateDir, FileName), s)
}

// Public returns the part of the seal that may be published.
func (s *Seal) Public() *Seal {
	public := &Seal{Format: s.Format, Round: s.Round}
	for _, c := range s.Contests {
		public.Contests = append(public.Contests, SealedContest{Name: c.Name, Commitment: c.Commitment, At: c.At})
	}
	return public
}

// Contest returns the commitment of a contest, if it is sealed.
func (s *Seal) Contest(name string) (SealedContest, bool) {
	if at := slices.IndexFunc(s.Contests, func(c SealedContest) bool { return disk.Fold(c.Name) == disk.Fold(name) }); at >= 0 {
		return s.Contests[at], true
	}
	return SealedContest{}, false
}

// Add seals the hidden levels of a contest that is not sealed yet.
func (s *Seal) Add(contest string, all []game.Level, now time.Time) {
	salt := rand.Text()
	s.Contests = append(s.Contests, SealedContest{
		Name: contest, Commitment: Commit(salt, s.Round, contest, all), At: now.UTC().Truncate(time.Second), Salt: salt, Lines: SealLines(all), Levels: all,
	})
}

// Check refuses other hidden levels than those that a contest was sealed with, as amended.
func (s *Seal) Check(contest string, all []game.Level) error {
	sealed, isSealed := s.Contest(contest)
	if !isSealed {
		return nil
	}
	if sealed.Name != contest {
		return text.Errorf(contest, 0, "the round %s is sealed with this contest spelled %s; spell it so again", s.Round, sealed.Name)
	}
	if difference := SealDifference(SealLines(Amend(sealed.Match(nil), s.AmendmentsOf(contest))), all); difference != "" {
		return text.Errorf(contest, 0, "the round %s is sealed, and %s; put the levels back as they were, correct one with `podium amend`, or start a round of another name", s.Round, difference)
	}
	return nil
}

// SealDifference names one way in which the hidden levels differ from those that the lines describe, if any.
func SealDifference(before []string, all []game.Level) string {
	now := SealLines(all)
	name := func(line string) string {
		_, quoted, _ := strings.Cut(line, " ")
		return quoted
	}
	for _, line := range now {
		if _, known := slices.BinarySearch(before, line); !known {
			return fmt.Sprintf("the hidden level %s is new or changed", name(line))
		}
	}
	for _, line := range before {
		if _, kept := slices.BinarySearch(now, line); !kept {
			return fmt.Sprintf("the hidden level %s is gone", name(line))
		}
	}
	return ""
}

// Commit returns the commitment to the hidden ones among the levels.
func Commit(salt, round, contest string, all []game.Level) string {
	head := []string{fmt.Sprintf("podium-seal %d", format), salt, round, contest}
	return store.Hash([]byte(strings.Join(append(head, SealLines(all)...), "\n") + "\n"))
}

// SealLines describes each hidden level by its hash and its name, in sorted order.
func SealLines(all []game.Level) []string {
	var lines []string
	for _, level := range all {
		if level.Hidden {
			lines = append(lines, sealLine(level))
		}
	}
	slices.Sort(lines)
	return lines
}

func sealLine(l game.Level) string { return fmt.Sprintf("%s %+q", l.Hash, l.Name) }
