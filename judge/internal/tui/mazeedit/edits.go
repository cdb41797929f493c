package mazeedit

import (
	"errors"
	"fmt"

	"github.com/podium/podium/reference/hamster"
	"github.com/podium/podium/reference/text"
)

func setWall(side hamster.Heading, wall bool) edit {
	return func(m *hamster.Maze, at *hamster.Place) error {
		if !m.Contains(at.Next(side)) {
			return errors.New("the wall around a floor always stands")
		}
		m.Floors[at.Floor].SetWall(at.X, at.Y, side, wall)
		return nil
	}
}

func setCorn(size, count int) edit {
	return func(m *hamster.Maze, at *hamster.Place) error {
		if size < 1 || size > hamster.MaxGrain || count < 0 || count > hamster.MaxCount {
			return fmt.Errorf("the size is 1 to %d, and the count 0 to %d", hamster.MaxGrain, hamster.MaxCount)
		}
		pile := m.Corn[*at]
		pile[size-1] = count
		if m.Corn[*at] = pile; pile.Total() == 0 {
			delete(m.Corn, *at)
		}
		return nil
	}
}

// clearField takes the corn, or where there is none, the beamer with its partner.
func clearField(m *hamster.Maze, at *hamster.Place) error {
	partner, hasBeamer := m.Beamers[*at]
	switch {
	case m.Corn[*at].Total() > 0:
		delete(m.Corn, *at)
	case hasBeamer:
		delete(m.Beamers, *at)
		delete(m.Beamers, partner)
	default:
		return errors.New("this field has no corn and no beamer")
	}
	return nil
}

// setHome moves the home, or turns the heading if it is here already.
func setHome(m *hamster.Maze, at *hamster.Place) error {
	if m.Home == *at {
		m.Heading = m.Heading.Turn(1)
	}
	m.Home = *at
	return nil
}

var errSecondBeamer = errors.New("this field has a beamer already")

func pairWith(partner hamster.Place) edit {
	return func(m *hamster.Maze, at *hamster.Place) error {
		if _, taken := m.Beamers[*at]; taken || partner == *at {
			return errSecondBeamer
		}
		m.Beamers[*at], m.Beamers[partner] = partner, *at
		return nil
	}
}

func addFloor(width, height int) edit {
	return func(m *hamster.Maze, at *hamster.Place) error {
		if err := checkSize(width, height, fieldsOf(m)); err != nil {
			return err
		}
		*at = hamster.Place{Floor: len(m.Floors)}
		m.Floors = append(m.Floors, hamster.NewFloor(0, 0, width, height))
		return validate(m)
	}
}

// checkSize refuses a floor before its memory is taken.
func checkSize(width, height, otherFields int) error {
	switch {
	case min(width, height) < 1 || max(width, height) > hamster.MaxSide:
		return fmt.Errorf("a side of a floor has 1 to %d fields", hamster.MaxSide)
	case otherFields+width*height > hamster.MaxFields:
		return fmt.Errorf("all floors together have at most %d fields", hamster.MaxFields)
	}
	return nil
}

func deleteFloor(m *hamster.Maze, at *hamster.Place) error {
	m.Relocate(func(p hamster.Place) (hamster.Place, bool) {
		kept := p.Floor != at.Floor
		if p.Floor > at.Floor {
			p.Floor--
		}
		return p, kept
	})
	return nil
}

// resizeFloor keeps the top left corner, and drops what no longer has a field.
func resizeFloor(width, height int) edit {
	return func(m *hamster.Maze, at *hamster.Place) error {
		old := m.Floors[at.Floor]
		oldWidth, oldHeight := old.Size()
		if err := checkSize(width, height, fieldsOf(m)-oldWidth*oldHeight); err != nil {
			return err
		}
		floor := hamster.NewFloor(old.X, old.Y, width, height)
		for y := old.Y; y < old.Y+min(height, oldHeight); y++ {
			for x := old.X; x < old.X+min(width, oldWidth); x++ {
				// Not east and south, or the old outer wall would cut off the new fields.
				floor.SetWall(x, y, hamster.North, old.Wall(x, y, hamster.North))
				floor.SetWall(x, y, hamster.West, old.Wall(x, y, hamster.West))
			}
		}
		m.Floors[at.Floor] = floor
		m.Relocate(func(p hamster.Place) (hamster.Place, bool) {
			return p, p.Floor != at.Floor || floor.Contains(p.X, p.Y)
		})
		return nil
	}
}

// moveFloor gives the top left field new coordinates. All that is on the floor goes along.
func moveFloor(x, y int) edit {
	return func(m *hamster.Maze, at *hamster.Place) error {
		dx, dy := x-m.Floors[at.Floor].X, y-m.Floors[at.Floor].Y
		m.Relocate(func(p hamster.Place) (hamster.Place, bool) {
			if p.Floor == at.Floor {
				p.X, p.Y = p.X+dx, p.Y+dy
			}
			return p, true
		})
		at.X, at.Y = at.X+dx, at.Y+dy
		return validate(m)
	}
}

// validate leaves the limits of a maze to the reader of its file.
func validate(m *hamster.Maze) error {
	_, err := hamster.Parse("", m.Format())
	if fault, ok := errors.AsType[*text.Error](err); ok {
		return errors.New(fault.Cause)
	}
	return err
}
