//go:build unix

package hashi

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/build"
	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/results"
)

// A bout is a shell script as an entry. By default it gets the puzzle "1 1".
type bout struct {
	script  string
	puzzle  string
	keys    EntryKeys
	game    Game
	form    string
	driven  bool
	limits  game.Limits
	least   time.Duration // that the run must be charged
	want    results.Verdict
	message string
}

func (b bout) play(t *testing.T, box *sandbox.Sandbox) {
	t.Helper()
	level := levelOf(t, cmp.Or(b.puzzle, "1 1"))
	level.Form = b.form
	limits := b.game.Rules().Limits.Complete()
	limits.Time, limits.Output = cmp.Or(b.limits.Time, limits.Time), cmp.Or(b.limits.Output, limits.Output)
	limits.Startup = time.Minute
	outcome, err := b.game.Referee(t.Context(), game.Run{
		Level: level, Limits: limits, EntryKeys: &b.keys, Start: box.Start,
		Program: build.Program{Driven: b.driven, Ready: b.driven, Spec: sandbox.Spec{Command: []string{"/bin/sh", "-c", b.script}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if outcome.Verdict != b.want || !strings.Contains(outcome.Message, b.message) || (outcome.Score == 1) != (b.want == results.OK) {
		t.Errorf("got %s (%s) with score %v, want %s (%s)\n%s", outcome.Verdict, outcome.Message, outcome.Score, b.want, b.message, outcome.Log)
	}
	if outcome.Elapsed < b.least {
		t.Errorf("it is charged %v, not %v or more", outcome.Elapsed, b.least)
	}
	if again, err := b.game.Recheck(level, outcome); err != nil || again.Verdict != outcome.Verdict || again.Score != outcome.Score {
		t.Errorf("rechecked as %s with score %v, %v", again.Verdict, again.Score, err)
	}
}

func playAll(t *testing.T, bouts map[string]bout) {
	box, err := sandbox.Open(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := box.Close(); err != nil {
			t.Error(err)
		}
	})
	for name, b := range bouts {
		t.Run(name, func(t *testing.T) { b.play(t, box) })
	}
}

const (
	ok       = results.OK
	wrong    = results.WrongAnswer
	protocol = results.ProtocolError
	crash    = results.Crash
)

func TestAnswers(t *testing.T) {
	const square = "3 3\n\n3 3"
	playAll(t, map[string]bout{
		"xy":               {script: `echo 2,0,0,0`, want: ok},
		"plain":            {script: `printf '# (plain.solution)\r\n1-1  \r\n'`, want: ok},
		"one solution":     {puzzle: square, script: `printf '3=3\n| |\n3=3'`, want: ok},
		"another solution": {puzzle: square, script: `printf '3-3\nH H\n3-3'`, want: ok},
		"second is wrong":  {script: `printf '0,0,2,0\n# (plain.solution)\n1=1'`, want: wrong, message: "too many bridges"},
		"off an island":    {script: `printf '# c\n1,0,2,0'`, want: wrong, message: "its output, line 2: the bridge 1,0,2,0 does not start on an island"},
		"unsolvable":       {puzzle: "1 3", script: `echo unsolvable`, want: ok},
		"false claim":      {script: `echo unsolvable`, want: wrong, message: "there is a solution"},
		"missed claim":     {puzzle: "1 3", script: `echo 0,0,2,0`, want: wrong, message: "the puzzle is unsolvable"},
		"hedged":           {script: `echo unsolvable; echo 0,0,2,0`, want: protocol, message: "one or the other"},
		"silent":           {script: `true`, want: protocol, message: "empty"},
		"words":            {script: `printf 'no \033[2Jidea'`, want: protocol, message: `"no \x1b[2Jidea"`},
		"crash":            {script: `echo 0,0,2,0; exit 3`, want: crash, message: "exit status 3"},
		"endless":          {script: `while :; do :; done`, limits: game.Limits{Time: 100 * time.Millisecond}, want: results.TimeLimit},
		"flood":            {script: `yes 0,0,2,0`, limits: game.Limits{Output: game.KiB}, want: results.OutputLimit},
		"ready":            {script: `echo ready; echo 0,0,2,0`, keys: EntryKeys{Ready: true}, want: ok},
		"not ready":        {script: `echo 0,0,2,0`, keys: EntryKeys{Ready: true}, want: protocol, message: "`ready`"},
	})
}

func TestInputs(t *testing.T) {
	const (
		xy      = `[ "$(cat)" = "$(printf '# 3:1 (xy)\n0,0,1\n2,0,1')" ] && echo 0,0,2,0`
		plain   = `[ "$(cat)" = "$(printf '# 3:1 (plain)\n1 1')" ] && echo 0,0,2,0`
		forFile = `grep -q plain puzzle.xy && echo 0,0,2,0`
	)
	both := Game{Inputs: []Format{XY, Plain}}
	playAll(t, map[string]bout{
		"xy by default":       {script: xy, want: ok},
		"plain on request":    {script: plain, keys: EntryKeys{Input: Plain}, want: ok},
		"files":               {script: `grep -q 2,0,1 puzzle.xy && grep -q '1 1' puzzle.plain && echo 0,0,2,0`, want: ok},
		"the form wins":       {script: xy, keys: EntryKeys{Input: Plain}, game: both, form: "xy", want: ok},
		"the only input":      {script: plain, game: Game{Inputs: []Format{Plain}}, want: ok},
		"file of the form":    {script: forFile, game: both, form: "plain", want: ok},
		"redirected file":     {script: `grep -q plain <"./puzzle.xy"&& echo 0,0,2,0`, game: both, form: "plain", want: ok},
		"other files stay":    {script: `echo 0,0,2,0 > puzzle.xy.solution`, keys: EntryKeys{Answer: []string{"puzzle.xy.solution"}}, game: both, form: "plain", want: ok},
		"a driver gets xy":    {script: "echo ready; " + xy, game: both, form: "plain", driven: true, want: ok},
		"a driver has no key": {script: "echo ready; " + xy, keys: EntryKeys{Input: Plain, Answer: []string{"out"}}, driven: true, want: ok},
	})
}

func TestCourseSolvers(t *testing.T) {
	files := []string{"out.xy.solution", "out.plain.solution"}
	course := EntryKeys{Answer: files, Unsolvable: &Claim{Exit: new(1), Text: "No solution"}}
	byExit := EntryKeys{Answer: files[:1], Unsolvable: &Claim{Exit: new(1)}}
	byText := EntryKeys{Answer: files[:1], Unsolvable: &Claim{Text: "No solution"}}
	const write = `echo thinking; echo 0,0,2,0 > out.xy.solution; `
	playAll(t, map[string]bout{
		"both files":       {script: write + `echo 1-1 > out.plain.solution`, keys: course, want: ok},
		"one is wrong":     {script: write + `echo 1=1 > out.plain.solution`, keys: course, want: wrong, message: "out.plain.solution: "},
		"one is missing":   {script: write, keys: course, want: protocol, message: "did not write the file out.plain.solution"},
		"claim":            {puzzle: "1 3", script: `echo 'No solution found' >&2; exit 1`, keys: course, want: ok},
		"false claim":      {script: `echo 'No solution'; exit 1`, keys: course, want: wrong},
		"exit but no text": {puzzle: "1 3", script: `exit 1`, keys: course, want: crash},
		"text but no exit": {puzzle: "1 3", script: `echo 'No solution'; exit 2`, keys: course, want: crash},
		"by exit":          {puzzle: "1 3", script: `exit 1`, keys: byExit, want: ok},
		"by text":          {puzzle: "1 3", script: `echo 'No solution' > out.xy.solution`, keys: byText, want: ok},
		"late claim":       {puzzle: "1 3", script: `echo; sleep 0.2; echo 'No solution' >&2`, keys: EntryKeys{Unsolvable: byText.Unsolvable}, want: ok, least: 200 * time.Millisecond},
		"text and signal":  {puzzle: "1 3", script: `echo 'No solution'; kill -ABRT $$`, keys: byText, want: crash},
		"text, no end":     {puzzle: "1 3", script: `echo 'No solution'; while :; do :; done`, keys: byText, limits: game.Limits{Time: 100 * time.Millisecond}, want: results.TimeLimit},
	})
}
