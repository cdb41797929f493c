package watch

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/podium/podium/judge/internal/tui"
	"github.com/podium/podium/judge/internal/tui/mazeview"
	"github.com/podium/podium/judge/results"
	"github.com/podium/podium/reference/hamster"
)

// noticeableWait is how long an entry may think before the viewer says so.
const noticeableWait = 500 * time.Millisecond

// A Viewer is a [tui.Program] for one run.
type Viewer struct {
	tui.Dialog
	title  string
	source Source
	stop   func()

	maze   *hamster.Maze
	marks  mazeview.Marks
	player *player
	pace   tui.Pace
	waited time.Duration // for the source, since the last command

	view      tui.View
	floor     int           // the one that is shown
	followed  hamster.Place // the hamster's when the floor was chosen
	onlySeen  bool
	log       logPane
	floorRows int // of the last frame
}

// Start starts the source of a run. Call [Viewer.Close] to end it.
func Start(ctx context.Context, source Source) (*Viewer, error) {
	maze, err := hamster.Parse(source.level.Name, source.level.Data)
	if err != nil {
		return nil, err
	}
	t, stop := startRecording(ctx, source)
	return &Viewer{
		title: source.entry + " in " + source.level.Name, source: source, stop: stop,
		maze: maze, marks: mazeview.NewMarks(maze), player: newPlayer(maze, t),
		floor: maze.Home.Floor, followed: maze.Home, log: logPane{stepless: source.stored},
	}, nil
}

// Close ends the run. It returns the run's result in a line if it was seen to its
// end, and the judge's failure if there was one.
func (v *Viewer) Close() (result string, err error) {
	end := v.player.end
	v.stop()
	switch {
	case end == nil:
		return "", nil
	case end.err != nil:
		return "", end.err
	}
	return v.title + ": " + end.String(), nil
}

func (e *ending) String() string {
	result := fmt.Sprintf("%s, score %.0f", e.outcome.Verdict, e.outcome.Score)
	if e.outcome.Message != "" {
		result += ": " + e.outcome.Message
	}
	return result
}

// Page implements [tui.Program].
func (v *Viewer) Page() tui.Page {
	page := tui.Page{Title: v.title, Status: v.status(), Note: v.note(), Keys: v.keys(), Legend: legend, Draw: v.draw, Mouse: v.mouse}
	if !v.player.over() {
		page.Tick = v.tick
	}
	return page
}

func (v *Viewer) keys() []tui.Key {
	p := v.player
	return []tui.Key{
		{Names: "q", Brief: "quit", Do: v.Quit},
		{Names: "Space", Brief: "play/pause", Do: v.playOrPause},
		{Names: "Right .", Brief: "step", Help: "pause, and carry out one command", Do: v.step},
		{Names: "Left ,", Brief: "step back", Help: "pause, and take one command back", Do: func() { v.pauseAt(p.at - 1) }},
		v.pace.SpeedKey(),
		{Names: "Home", Brief: "start", Help: "go to the start", Do: func() { v.pauseAt(0) }},
		{Names: "End e", Brief: "end", Help: "run to the end at full speed", Do: func() { v.pauseAt(math.MaxInt) }},
		{Names: "g", Brief: "go to", Help: "go to a command by its number", Do: v.askPosition},
		{Names: "v", Brief: "its view", Help: "show only what the hamster has seen, or all", Do: func() { v.onlySeen = !v.onlySeen }},
		{Names: "[ ]", Label: "[ ]", Brief: "floor", Help: "look at the floor before, after, until the hamster moves", DoNamed: func(name string) {
			v.floor = max(min(v.floor+map[string]int{"[": -1, "]": 1}[name], len(v.maze.Floors)-1), 0)
		}},
		{Names: tui.ShiftArrows, Label: "Shift+arrows", Help: "scroll the floor", DoNamed: func(name string) { v.view.Scroll(tui.Direction(name)) }},
		{Names: "Up Down", Label: "Up Down", Brief: "log", Help: "scroll the debug lines", DoNamed: func(name string) { v.log.back -= tui.Direction(name).Y }},
		{Names: "l", Help: "give the debug lines the whole window, or a part again", Do: func() { v.log.large = !v.log.large }},
	}
}

func (v *Viewer) tick(elapsed time.Duration) {
	p := v.player
	before := p.at
	v.seek(p.goal)
	// The goal moves on only once it is reached, or a slow entry would later have to catch up all at once.
	if due := v.pace.Steps(elapsed); p.at == p.goal {
		v.seek(p.at + due)
	}
	if v.waited += elapsed; p.at != before || p.at == p.goal {
		v.waited = 0
	}
}

func (v *Viewer) seek(goal int) {
	before := v.player.at
	if v.player.seek(goal); v.player.at != before && !v.log.stepless {
		v.log.back = 0
	}
	if place := v.player.run.State().Place; place != v.followed {
		v.floor, v.followed = place.Floor, place
	}
}

func (v *Viewer) playOrPause() {
	p := v.player
	switch {
	case p.over():
		v.pace.Paused = false
		v.seek(0)
	case v.pace.Paused && !v.seeking():
		v.pace.Paused = false
	default:
		v.pauseAt(p.at)
	}
}

// step counts from the goal where that is near, since keys can come faster than frames.
func (v *Viewer) step() {
	from := v.player.at
	if v.pace.Paused && !v.seeking() {
		from = v.player.goal
	}
	v.pauseAt(from + 1)
}

// seeking reports whether the player is on its way to a goal further off than a few steps.
func (v *Viewer) seeking() bool {
	const fewSteps = 100
	return v.pace.Paused && v.player.goal-v.player.at > fewSteps
}

func (v *Viewer) pauseAt(position int) {
	v.pace.Paused = true
	if v.seek(position); position < v.player.first && v.player.first > 0 {
		v.Say(tui.Notice, "This is as far back as it goes: only the last %d commands are kept.", window)
	}
}

func (v *Viewer) askPosition() {
	v.Ask("Go to command", strconv.Itoa(v.player.at), func(answer string) error {
		position, err := strconv.Atoi(answer)
		if err != nil {
			return errors.New("type a whole number")
		}
		v.pauseAt(position)
		return nil
	})
}

func (v *Viewer) mouse(m tui.Mouse) {
	if m.At.Y < v.floorRows {
		v.view.Scroll(m.Turn)
	} else {
		v.log.back -= m.Turn.Y
	}
}

func (v *Viewer) status() string {
	p := v.player
	position := fmt.Sprint("command ", p.at)
	if v.source.stored {
		position += fmt.Sprint(" of ", v.source.length)
	} else if p.end != nil {
		position += fmt.Sprint(" of ", p.last())
	}
	switch {
	case p.over():
		return position + " · the end"
	case v.seeking():
		return position + " · full speed"
	}
	return position + " · " + v.pace.String()
}

func (v *Viewer) note() tui.Message {
	switch end := v.player.end; {
	case v.waited >= noticeableWait:
		return tui.Message{Style: tui.Notice, Text: fmt.Sprintf("Waiting for the entry's next command, for %d s now.", v.waited/time.Second)}
	case !v.player.over():
		return tui.Message{Text: v.describeCommand()}
	case end.err != nil:
		return tui.Message{Style: tui.Bad, Text: "The judge failed: " + end.err.Error()}
	case v.source.cut:
		return tui.Message{Style: tui.Notice, Text: "The run was too long to be stored whole. It went on, and ended: " + end.String()}
	case end.outcome.Verdict == results.OK:
		return tui.Message{Style: tui.Good, Text: "The run is over: " + end.String()}
	default:
		return tui.Message{Style: tui.Bad, Text: "The run is over: " + end.String()}
	}
}

// describeCommand words the last command and the answer to it.
func (v *Viewer) describeCommand() string {
	state := v.player.run.State()
	words := fmt.Sprintf("At %s, heading %v", mazeview.FormatPlace(state.Place), state.Heading)
	if command, ok := v.player.lastCommand(); ok {
		words += fmt.Sprintf(", after %v: %v", command, state.Result)
	}
	if state.Field.Total() > 0 {
		words += " · corn here: " + mazeview.FormatGrains(state.Field)
	}
	return words
}
