package hamster

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/podium/podium/reference/text"
)

// An Action is what a command asks for.
type Action uint8

// The actions. Take, Drop and Eat come with a size and a count.
const (
	Forward Action = iota + 1
	Left
	Right
	Beam
	Take
	Drop
	Eat
	Stop
)

var actionWords = [...]string{
	Forward: "forward", Left: "left", Right: "right", Beam: "beam", Take: "take", Drop: "drop", Eat: "eat", Stop: "stop",
}

// MovesGrains reports whether the action comes with a size and a count.
func (a Action) MovesGrains() bool { return a == Take || a == Drop || a == Eat }

// A Command is one line from a hamster.
type Command struct {
	Action      Action
	Size, Count int
}

// String returns the command's line, without a line end.
func (c Command) String() string {
	if c.Action.MovesGrains() {
		return fmt.Sprintf("%s %d %d", actionWords[c.Action], c.Size, c.Count)
	}
	return actionWords[c.Action]
}

// ParseCommand reads a line that is not empty. A count past 31 bits is taken as
// the largest that fits, since any such count means "all".
func ParseCommand(line []byte) (Command, error) {
	word, rest := cutWord(line)
	var c Command
	for action := Forward; action <= Stop && c.Action == 0; action++ {
		if string(word) == actionWords[action] {
			c.Action = action
		}
	}
	if c.Action == 0 {
		return Command{}, errors.New("this is not a command; the commands are " + strings.Join(actionWords[Forward:], ", "))
	}
	if c.Action.MovesGrains() {
		return parseGrains(c.Action, rest)
	}
	if len(rest) > 0 {
		return Command{}, fmt.Errorf("`%s` stands alone on its line", word)
	}
	return c, nil
}

func parseGrains(action Action, arguments []byte) (Command, error) {
	sizeWord, rest := cutWord(arguments)
	countWord, rest := cutWord(rest)
	if len(countWord) == 0 || len(rest) > 0 {
		return Command{}, fmt.Errorf("the command is `%s SIZE COUNT`", actionWords[action])
	}
	size, ok := parseCount(sizeWord)
	if !ok || size < 1 || size > MaxGrain {
		return Command{}, fmt.Errorf("SIZE must be 1 to %d, not %s", MaxGrain, text.Quote(string(sizeWord)))
	}
	count, ok := parseCount(countWord)
	if !ok {
		return Command{}, fmt.Errorf("COUNT must be a whole number from 0 up, not %s", text.Quote(string(countWord)))
	}
	return Command{action, size, count}, nil
}

func parseCount(digits []byte) (int, bool) {
	var n int64
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		n = min(10*n+int64(digit-'0'), math.MaxInt32)
	}
	return int(n), true
}

func cutWord(line []byte) (word, rest []byte) {
	line = bytes.TrimSpace(line)
	for i, b := range line {
		if b == ' ' || b == '\t' {
			return line[:i], line[i:]
		}
	}
	return line, nil
}

// A Result says how a command went.
type Result uint8

// The results.
const (
	OK   Result = iota
	Bump        // it walked into a wall
	No          // no beamer here, or fewer grains moved than asked
	Dead        // it has starved
)

// String returns the protocol's word.
func (r Result) String() string { return [...]string{"ok", "bump", "no", "dead"}[r] }

// A Sight is a sum of the things that a hamster sees on a field.
type Sight uint8

// What there is to see. A wall hides all else, and home shows only under the hamster's feet.
const (
	SeesCorn Sight = 1 << iota
	SeesWall
	SeesBeamer
	SeesHome
)

// A State is one line from the judge.
type State struct {
	Result      Result
	Place       Place
	Heading     Heading
	Energy      int
	Ahead, Here Sight
	// Field is the corn under the hamster's feet.
	Field, Cheeks Grains
}

// AppendLine appends the state's line, with its newline, to b.
func (s *State) AppendLine(b []byte) []byte {
	b = append(b, s.Result.String()...)
	b = appendNumbers(b, s.Place.Floor, s.Place.X, s.Place.Y)
	b = append(b, ' ', headingLetters[s.Heading])
	b = appendNumbers(b, s.Energy, int(s.Ahead), int(s.Here))
	b = appendNumbers(b, s.Field[:]...)
	b = appendNumbers(b, s.Cheeks[:]...)
	return append(b, '\n')
}

func appendNumbers(b []byte, numbers ...int) []byte {
	for _, n := range numbers {
		if n >= 0 && n <= 9 { // most are, and this halves the time for a line
			b = append(b, ' ', byte('0'+n))
		} else {
			b = strconv.AppendInt(append(b, ' '), int64(n), 10)
		}
	}
	return b
}
