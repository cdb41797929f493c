package watch

import (
	"slices"

	"github.com/podium/podium/reference/hamster"
)

const (
	// window is the least number of commands that can be stepped back. Older ones
	// are forgotten, so that an endless entry takes bounded memory.
	window = 500_000
	// maxAhead is the most commands by which a source may get ahead of the player.
	maxAhead = 100_000
)

// A player is a run at one of its commands. Positions count the commands carried out.
type player struct {
	recording *recording
	end       *ending // nil while the source may bring more

	first    int          // the earliest position that is kept
	start    *hamster.Run // at first
	commands []hamster.Command

	at, goal int
	run      *hamster.Run // at at
	seen     seenMap
}

func newPlayer(m *hamster.Maze, t *recording) *player {
	p := &player{recording: t, start: hamster.NewRun(m), run: hamster.NewRun(m), seen: newSeenMap()}
	p.seen.note(0, p.run.State())
	return p
}

// last is the furthest position that is known.
func (p *player) last() int { return p.first + len(p.commands) }

// over reports whether the player is at the end of the run.
func (p *player) over() bool { return p.end != nil && p.at == p.last() }

// seek goes towards a position as far as the run is known, and asks the source for the rest.
func (p *player) seek(goal int) {
	var fresh []hamster.Command
	fresh, p.end = p.recording.take()
	p.commands = append(p.commands, fresh...)
	if p.goal = max(goal, p.first); p.end != nil {
		p.goal = min(p.goal, p.last())
	}
	if p.goal < p.at {
		p.at, p.run = p.first, p.start.Clone()
	}
	for p.at < min(p.goal, p.last()) {
		p.run.Do(p.commands[p.at-p.first])
		if p.at++; p.at > p.seen.upTo {
			p.seen.note(p.at, p.run.State())
		}
	}
	p.recording.want(min(p.goal, p.at+maxAhead))
	p.forget()
}

func (p *player) forget() {
	old := p.at - p.first - window
	if old < maxAhead {
		return
	}
	for _, command := range p.commands[:old] {
		p.start.Do(command)
	}
	p.first, p.commands = p.first+old, slices.Delete(p.commands, 0, old)
}

// lastCommand returns the command that led here, if it is kept.
func (p *player) lastCommand() (hamster.Command, bool) {
	if p.at == p.first {
		return hamster.Command{}, false
	}
	return p.commands[p.at-p.first-1], true
}
