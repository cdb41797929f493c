// Package mazeedit is the editor for Hamster mazes. An edit changes a copy of the
// maze, so that undo is a step back along a list and a refused edit leaves no trace.
//
// Undo keeps about 128 MiB of versions. A save replaces the file atomically, and asks first
// if another program has changed it. Each comment stays above its statement, or goes to the
// end if that was removed.
package mazeedit

import (
	"errors"
	"slices"

	"github.com/podium/podium/judge/internal/tui/mazeview"
	"github.com/podium/podium/reference/hamster"
)

// historyBudget is about the memory, in bytes, that old versions may take.
const historyBudget = 128 << 20

// A draft is a maze being edited, with its earlier and its undone versions.
type draft struct {
	versions []version
	at       int
	size     int // of all versions
	cursor   hamster.Place
	analyzed *analysis // of the present version; nil until it is needed
}

// A version never changes.
type version struct {
	maze *hamster.Maze
	// The cursor before and after the edit that made it.
	before, after hamster.Place
}

// An analysis is what follows from a maze.
type analysis struct {
	distances       *hamster.Distances
	marks           mazeview.Marks
	corn            int             // the total size
	unreachableCorn int             // that of the corn out of reach
	unreachable     []hamster.Place // fields with corn out of reach, in reading order
}

func newDraft(m *hamster.Maze) *draft {
	return &draft{versions: []version{{maze: m}}, size: sizeOf(m), cursor: m.Home}
}

func (d *draft) maze() *hamster.Maze { return d.versions[d.at].maze }

// An edit changes a maze at a cursor, which it may move.
type edit func(m *hamster.Maze, cursor *hamster.Place) error

// apply makes a new version, unless the edit fails.
func (d *draft) apply(change edit) error {
	next := version{d.maze().Clone(), d.cursor, d.cursor}
	if err := change(next.maze, &next.after); err != nil {
		return err
	}
	if !next.maze.Contains(next.maze.Home) {
		return errors.New("the home would be lost; move it first")
	}
	d.forget(d.at+1, len(d.versions))
	d.versions, d.size = append(d.versions, next), d.size+sizeOf(next.maze)
	for d.size > historyBudget && len(d.versions) > 2 {
		d.forget(0, 1)
	}
	d.at, d.analyzed = len(d.versions)-1, nil
	d.moveTo(next.after)
	return nil
}

func (d *draft) forget(from, to int) {
	for _, v := range d.versions[from:to] {
		d.size -= sizeOf(v.maze)
	}
	d.versions = slices.Delete(d.versions, from, to)
}

// sizeOf estimates a maze's memory in bytes.
func sizeOf(m *hamster.Maze) int {
	const perStatement = 128
	return fieldsOf(m) + perStatement*(1+len(m.Floors)+len(m.Corn)+len(m.Beamers)+len(m.Comments))
}

func fieldsOf(m *hamster.Maze) (fields int) {
	for _, floor := range m.Floors {
		width, height := floor.Size()
		fields += width * height
	}
	return fields
}

// undo goes to the place of the edit, so that it does not pass unseen.
func (d *draft) undo() error {
	if d.at == 0 {
		return errors.New("there is nothing to undo")
	}
	d.at, d.analyzed = d.at-1, nil
	d.moveTo(d.versions[d.at+1].before)
	return nil
}

func (d *draft) redo() error {
	if d.at == len(d.versions)-1 {
		return errors.New("there is nothing to redo")
	}
	d.at, d.analyzed = d.at+1, nil
	d.moveTo(d.versions[d.at].after)
	return nil
}

// moveTo puts the cursor on the field that is nearest to a place.
func (d *draft) moveTo(p hamster.Place) {
	p.Floor = max(min(p.Floor, len(d.maze().Floors)-1), 0)
	floor := d.maze().Floors[p.Floor]
	width, height := floor.Size()
	p.X, p.Y = max(min(p.X, floor.X+width-1), floor.X), max(min(p.Y, floor.Y+height-1), floor.Y)
	d.cursor = p
}

func (d *draft) analysis() *analysis {
	if d.analyzed != nil {
		return d.analyzed
	}
	m := d.maze()
	s := &analysis{distances: m.Distances(), marks: mazeview.NewMarks(m)}
	for p, pile := range m.Corn {
		s.corn += pile.Total()
		if _, reachable := s.distances.To(p); !reachable {
			s.unreachable, s.unreachableCorn = append(s.unreachable, p), s.unreachableCorn+pile.Total()
		}
	}
	slices.SortFunc(s.unreachable, mazeview.Compare)
	d.analyzed = s
	return s
}
