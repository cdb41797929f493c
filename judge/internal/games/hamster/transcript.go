package hamster

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/reference/hamster"
	"github.com/podium/podium/reference/text"
)

// A transcript writes each command as a letter, and takes about a byte a step:
//
//	hamster transcript 1
//	F12Rt38L2F3d36x2
//	end
//
// F, L, R and B (forward, left, right, beam) may be followed by a number of times.
// t, d and e (take, drop, eat) are followed by the size's digit and the count,
// and then perhaps by x and a number of times. Repeats past the 21st can move no
// grain and are left out. The last line is `cut` where the run did not fit.
const (
	transcriptHeader = "hamster transcript 1"
	wholeMark        = "end"
	cutMark          = "cut"

	// actionLetters is indexed by [hamster.Action].
	actionLetters = " FLRBtde"

	maxTranscript = 8 << 20 // bytes
	lineLength    = 100
)

// mostRepeats is how often in a row a command can make a difference. The cheeks
// are full or empty by then, or the energy is gone. Further repeats are not written.
func mostRepeats(c hamster.Command) int {
	if c.Action.MovesGrains() {
		return hamster.CheekCapacity + 1
	}
	return hamster.MaxEnergy
}

// A recorder writes a transcript.
type recorder struct {
	out       []byte
	lineStart int
	last      hamster.Command // not yet written
	times     int
	cut       bool
}

func newRecorder() *recorder {
	out := []byte(transcriptHeader + "\n")
	return &recorder{out: out, lineStart: len(out)}
}

func (r *recorder) add(c hamster.Command) {
	if c != r.last {
		r.writeLast()
		r.last, r.times = c, 0
	}
	r.times = min(r.times+1, mostRepeats(c))
}

func (r *recorder) writeLast() {
	if r.times == 0 {
		return
	}
	if r.cut = len(r.out) >= maxTranscript; r.cut {
		return
	}
	if len(r.out)-r.lineStart >= lineLength {
		r.out = append(r.out, '\n')
		r.lineStart = len(r.out)
	}
	r.out = append(r.out, actionLetters[r.last.Action])
	if r.last.Action.MovesGrains() {
		r.out = strconv.AppendInt(append(r.out, byte('0'+r.last.Size)), int64(r.last.Count), 10)
		if r.times > 1 {
			r.out = append(r.out, 'x')
		}
	}
	if r.times > 1 {
		r.out = strconv.AppendInt(r.out, int64(r.times), 10)
	}
}

// finish returns the transcript.
func (r *recorder) finish() []byte {
	r.writeLast()
	if len(r.out) > r.lineStart {
		r.out = append(r.out, '\n')
	}
	if r.cut {
		return append(r.out, cutMark+"\n"...)
	}
	return append(r.out, wholeMark+"\n"...)
}

// Commands yields the commands of a run's transcript, for [hamster.Run.Do]. An
// error comes last. It wraps [game.ErrUnprovable] if the run was too long to be kept
// whole: the commands before it are then the run's beginning.
func Commands(transcript []byte) iter.Seq2[hamster.Command, error] {
	return func(yield func(hamster.Command, error) bool) {
		lines, cut, err := transcriptBody(transcript)
		for moves := range bytes.FieldsSeq(lines) {
			for len(moves) > 0 {
				command, times, rest, ok := cutCommand(moves)
				if !ok {
					yield(command, fmt.Errorf("the transcript is damaged at %s", text.Quote(string(moves))))
					return
				}
				for range times {
					if !yield(command, nil) {
						return
					}
				}
				moves = rest
			}
		}
		if cut {
			err = fmt.Errorf("the transcript was cut at %v, so the run %w", game.Size(maxTranscript), game.ErrUnprovable)
		}
		if err != nil {
			yield(hamster.Command{}, err)
		}
	}
}

// transcriptBody returns what stands between the first line and the last.
func transcriptBody(transcript []byte) (body []byte, cut bool, err error) {
	header, rest, _ := bytes.Cut(bytes.TrimSpace(transcript), []byte("\n"))
	if string(bytes.TrimSpace(header)) != transcriptHeader {
		return nil, false, fmt.Errorf("the transcript starts with %s, not with %q", text.Quote(string(header)), transcriptHeader)
	}
	last := bytes.LastIndexByte(rest, '\n') + 1
	if mark := string(rest[last:]); mark == wholeMark || mark == cutMark {
		return rest[:last], mark == cutMark, nil
	}
	return nil, false, errors.New("the transcript has lost its last line")
}

func cutCommand(moves []byte) (c hamster.Command, times int, rest []byte, ok bool) {
	action := strings.IndexByte(actionLetters, moves[0])
	if action <= 0 {
		return c, 0, nil, false
	}
	c.Action, rest = hamster.Action(action), moves[1:]
	if c.Action.MovesGrains() {
		if len(rest) == 0 || rest[0] < '1' || rest[0] > '0'+hamster.MaxGrain {
			return c, 0, nil, false
		}
		c.Size = int(rest[0] - '0')
		if c.Count, rest = cutNumber(rest[1:], -1); c.Count < 0 {
			return c, 0, nil, false
		}
		rest = bytes.TrimPrefix(rest, []byte("x"))
	}
	times, rest = cutNumber(rest, 1)
	return c, times, rest, times >= 1 && times <= mostRepeats(c)
}

// cutNumber reads leading digits. It gives absent if there are none, and -1 past 31 bits.
func cutNumber(b []byte, absent int) (n int, rest []byte) {
	rest = bytes.TrimLeft(b, "0123456789")
	if len(rest) == len(b) {
		return absent, rest
	}
	number, err := strconv.ParseInt(string(b[:len(b)-len(rest)]), 10, 32)
	if err != nil {
		return -1, rest
	}
	return int(number), rest
}
