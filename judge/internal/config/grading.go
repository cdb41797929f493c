package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/podium/podium/judge/internal/check"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/strictyaml"
	"github.com/podium/podium/reference/text"
)

// Names with a meaning of their own among the parts of a grade.
const (
	// LevelsPart is the part that the levels earn.
	LevelsPart = "levels"
	// TotalMark, LateMark and ExcusedMark are what an override can set beside the parts.
	TotalMark   = "total"
	LateMark    = "days-late"
	ExcusedMark = "excused"
)

// Grading says how a contest's results become points.
type Grading struct {
	Points   Parts      `yaml:"points"`
	LevelsBy LevelsBy   `yaml:"levels-by"`
	Late     LatePolicy `yaml:"late"`
	Scale    Scale      `yaml:"scale"`
}

// A Part is a share of a grade: the levels, a check, or what a person marks.
type Part struct {
	Name   string
	Points float64
}

// Parts are in the order of the file.
type Parts []Part

// UnmarshalNode reads the map from names to points.
func (parts *Parts) UnmarshalNode(node strictyaml.Node) error {
	pairs, err := node.Pairs()
	*parts = nil
	for _, pair := range pairs {
		part := Part{Name: strings.ToLower(pair.Name)}
		if err := cmp.Or(checkPartName(pair), pair.Value.Decode(&part.Points)); err != nil {
			return err
		}
		if part.Points <= 0 {
			return pair.Key.Errorf("%s needs its points, a number above 0", text.Quote(pair.Name))
		}
		if slices.ContainsFunc(*parts, func(other Part) bool { return other.Name == part.Name }) {
			return pair.Key.Errorf("%s is given twice; keep one of them", text.Quote(pair.Name))
		}
		*parts = append(*parts, part)
	}
	return err
}

// gradeColumns stand beside the parts in a file of grades or marks.
var gradeColumns = append(strings.Fields("author entry name id email score passed status rank penalty points grade note why"), TotalMark, LateMark, ExcusedMark)

var partName = regexp.MustCompile(`^\pL[\pL\d_-]*$`) // a counted repeat would cost every command a millisecond

func checkPartName(pair strictyaml.Pair, alsoReserved ...string) error {
	if !partName.MatchString(pair.Name) || utf8.RuneCountInString(pair.Name) > 40 {
		return pair.Key.Errorf("%s cannot be a name here; use up to 40 letters, digits and dashes, as in unit-tests", text.Quote(pair.Name))
	}
	if slices.Contains(slices.Concat(alsoReserved, gradeColumns), strings.ToLower(pair.Name)) {
		return pair.Key.Errorf("the name %s has a meaning of its own; choose another", text.Quote(pair.Name))
	}
	return nil
}

// LevelsBy says how the levels earn their points. Without a value it is by score
// where runs earn points, and else by the share passed.
type LevelsBy string

// The values of the key `levels-by`.
const (
	ByPassed   LevelsBy = "passed"
	ByScore    LevelsBy = "score"
	ByPassMark LevelsBy = "pass-mark"
	ByRank     LevelsBy = "rank"
)

// Choices lists the valid values.
func (LevelsBy) Choices() []string {
	return []string{string(ByPassed), string(ByScore), string(ByPassMark), string(ByRank)}
}

// A LatePolicy lets a submission count for a while after its deadline.
type LatePolicy struct {
	// PerDay is the share of the earned points that each started day costs.
	PerDay human.Percent `yaml:"per-day"`
	Until  time.Duration `yaml:"until"`
}

// Validate refuses a penalty that nobody could ever get.
func (p LatePolicy) Validate() error {
	if p.Until == 0 {
		return errors.New("say for how long late work is taken, as in {per-day: 10%, until: 72h}")
	}
	return nil
}

// A Step is the grade for a share of the points.
type Step struct {
	From  human.Percent
	Grade string
}

// A Scale has its highest step first.
type Scale []Step

// UnmarshalNode reads the map from grades to the shares that they need.
func (s *Scale) UnmarshalNode(node strictyaml.Node) error {
	pairs, err := node.Pairs()
	if err != nil {
		return err
	}
	*s = nil
	for _, pair := range pairs {
		step := Step{From: -1, Grade: pair.Name}
		if err := pair.Value.Decode(&step.From); err != nil {
			return err
		}
		if step.From < 0 || slices.ContainsFunc(*s, func(other Step) bool { return other.From == step.From }) {
			return pair.Key.Errorf("the grade %s needs a share of its own, as in {A: 90%%, B: 75%%, F: 0%%}", text.Quote(pair.Name))
		}
		*s = append(*s, step)
	}
	slices.SortFunc(*s, func(a, b Step) int { return cmp.Compare(b.From, a.From) })
	if len(*s) == 0 || (*s)[len(*s)-1].From != 0 {
		return node.Errorf("the lowest grade must start at 0%%, as in {A: 90%%, B: 75%%, F: 0%%}")
	}
	return nil
}

// Grade returns the grade for a share from 0 to 1, or "" without a scale.
func (s Scale) Grade(share float64) string {
	const roundingError = 1e-9
	for _, step := range s {
		if share+roundingError >= step.From.Share() {
			return step.Grade
		}
	}
	return ""
}

// Total says how the contests of all rounds add up to a course's grade.
type Total struct {
	// Weights is keyed by CONTEST, ROUND or ROUND/CONTEST. A weight is 1 unless it is given.
	Weights map[string]float64 `yaml:"weights"`
	// Drop is the number of each person's worst results that do not count.
	Drop  uint  `yaml:"drop"`
	Scale Scale `yaml:"scale"`
}

// Validate refuses a negative weight.
func (t Total) Validate() error {
	for name, weight := range t.Weights {
		if weight < 0 {
			return errors.New("the weight of " + text.Quote(name) + " is below 0")
		}
	}
	return nil
}

// Closes returns the first moment at which an entry's submission no longer counts, even
// at a penalty. It is zero if there is no deadline.
func (c *Contest) Closes(entry string) time.Time {
	if deadline := c.DeadlineOf(entry); !deadline.IsZero() {
		closes := c.after(deadline.End, c.Grading.Late.Until)
		if closed := c.Event.Decisions.Closed; !closed.IsZero() && closed.Before(closes) {
			return closed
		}
		return closes
	}
	return time.Time{}
}

const day = 24 * time.Hour

// after adds a span to a deadline. Where the clocks change, its whole days end by the
// wall clock or after 24 hours each, whichever is later.
func (c *Contest) after(deadline time.Time, span time.Duration) time.Time {
	elapsed := deadline.Add(span)
	if byClock := deadline.In(c.Zone()).AddDate(0, 0, int(span/day)).Add(span % day); span >= day && byClock.After(elapsed) {
		return byClock
	}
	return elapsed
}

// DaysLate counts the days that have started since a deadline's end. It is 0 if either time is not known.
func (c *Contest) DaysLate(deadline, at time.Time) int {
	if deadline.IsZero() || at.Before(deadline) {
		return 0
	}
	days := int(at.Sub(deadline) / day)
	if at.Before(c.after(deadline, time.Duration(days)*day)) {
		return days
	}
	return days + 1
}

// IsAssignment says that the present round takes only the hand-ins that were imported for
// it. Any other round, such as a rehearsal or a final, takes those of every round.
func (c *Contest) IsAssignment() bool {
	return c.SetsInRound("deadline") || c.Event.Round == c.Event.defaultRound
}

// Parts returns what a grade consists of. Without `points`, the levels earn 100.
func (c *Contest) Parts() Parts {
	if len(c.Grading.Points) == 0 {
		return Parts{{LevelsPart, 100}}
	}
	return c.Grading.Points
}

// Marked says that a person gives a part its points.
func (c *Contest) Marked(part string) bool {
	hasRules := c.Game.Rules().Build.SourceRules != nil
	return part != LevelsPart && !c.Checks.Has(part) && (part != check.RulesName || !hasRules)
}

// checkGrading refuses what is most likely a slip, since it would cost every student points.
func (c *Contest) checkGrading() error {
	node := c.node.Lookup("grading")
	hasPoints := func(name string) bool {
		return slices.ContainsFunc(c.Grading.Points, func(part Part) bool { return strings.EqualFold(part.Name, name) })
	}
	judged := []string{LevelsPart}
	for _, item := range c.Checks {
		judged = append(judged, item.Name)
	}
	judged = slices.DeleteFunc(judged, hasPoints)
	for _, part := range c.Grading.Points {
		if nearest, distance := human.Nearest(part.Name, judged); c.Marked(part.Name) && len(judged) > 0 && distance == 1 {
			return node.Lookup("points").Lookup(part.Name).Errorf("this is not a check, so a person would have to mark it; write %s, or a clearly different name", text.Quote(nearest))
		}
	}
	mark := c.PassMark
	if c.Grading.LevelsBy == ByPassMark && !mark.Reference && mark.Entry == "" && mark.Score == nil && mark.Public == "" && mark.Levels == nil {
		return node.Lookup("levels-by").Errorf("%s has no pass mark; set `pass-mark`", c.Name)
	}
	return nil
}

// RosterFile is the path of the list of people, or empty.
func (e *Event) RosterFile() string {
	if e.Roster == "" || filepath.IsAbs(e.Roster) {
		return e.Roster
	}
	return filepath.Join(e.Dir, filepath.FromSlash(strings.ReplaceAll(e.Roster, `\`, "/")))
}

// HasGrading says that the contest has the key `grading`.
func (c *Contest) HasGrading() bool { return !c.node.Lookup("grading").IsNull() }

// ContestNames lists the contests of the file, also of an event that was read without them.
func (e *Event) ContestNames() (names []string) {
	pairs, _ := e.node.Lookup("contests").Pairs() // mistakes are reported when the contests are read
	for _, pair := range pairs {
		names = append(names, pair.Name)
	}
	return names
}

// ForGrading returns a judged contest as far as grades need it, and reads none of its files.
// It has the keys of contests.yaml, so that points can change without judging again. If the
// file has lost the contest, or has moved on to a later round and does not list this one
// under `rounds`, it has the keys that were kept.
func (e *Event) ForGrading(round, name, gameName string, kept Snapshot, superseded bool) (_ *Contest, err error) {
	event := *e
	event.Round = round
	pair := strictyaml.Pair{Name: name, Value: e.node.Lookup("contests").Lookup(name)}
	roundKeys := pair.Value.Lookup("rounds").Lookup(round)
	if !pair.Value.Given() || superseded && !roundKeys.Given() && kept.Keys != "" {
		if pair.Value, err = strictyaml.Parse(e.File, []byte(cmp.Or(kept.Keys, "game: "+gameName)), nil); err != nil {
			return nil, err
		}
	}
	if event.Decisions, err = event.readDecisions(); err != nil {
		return nil, err
	}
	c, err := event.readWithOverrides(pair, roundKeys)
	if err != nil {
		return nil, err
	}
	if movedOn := superseded || kept.Default && disk.Fold(round) != disk.Fold(e.defaultRound); movedOn && kept.Keys != "" {
		if err := c.keepDeadlines(kept); err != nil {
			return nil, err
		}
	}
	return c, c.checkGrading()
}

func (e *Event) readWithOverrides(pair strictyaml.Pair, roundKeys strictyaml.Node) (*Contest, error) {
	c, rest, err := e.readKeys(pair, roundKeys, nil)
	if err == nil {
		err = c.readOverrides(rest.Entries)
	}
	if err == nil {
		c.applyDecisions()
	}
	return c, err
}

// keepDeadlines takes the deadlines and the overrides that a kept round would be judged with.
func (c *Contest) keepDeadlines(kept Snapshot) error {
	event, pair, err := c.keptKeys(kept)
	if err != nil {
		return err
	}
	judged, err := event.readWithOverrides(pair, c.roundKeys)
	if err == nil {
		c.Deadline, c.Overrides, c.Grading.Late.Until = judged.Deadline, judged.Overrides, judged.Grading.Late.Until
	}
	return err
}

// GradesEachLevel says that every level earns points of its own, so that none may be skipped.
func (c *Contest) GradesEachLevel() bool {
	return c.HasGrading() && c.Grading.LevelsBy != ByRank && c.Grading.LevelsBy != ByPassMark
}
