package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// streams are one side's ends of the three standard streams.
type streams struct{ in, out, err *os.File }

// A stream names one of the three.
type stream int

const (
	stdin stream = iota
	stdout
	stderr
)

// newStreams makes standard input a file if there is an input, and then leaves the judge no end of it.
func newStreams(input []byte) (ours, theirs streams, err error) {
	if input != nil {
		theirs.in, err = newInputFile(input)
	} else {
		theirs.in, ours.in, err = newPipe(stdin)
	}
	if err == nil {
		ours.out, theirs.out, err = newPipe(stdout)
	}
	if err == nil {
		ours.err, theirs.err, err = newPipe(stderr)
	}
	if err != nil {
		ours.close()
		theirs.close()
	}
	return ours, theirs, err
}

func (s streams) close() {
	for _, end := range []*os.File{s.in, s.out, s.err} {
		_ = end.Close() // a pipe has nothing to flush, and nil is refused harmlessly
	}
}

// drainTimeout is how long a pipe may stay silent after the tree's end before it counts
// as closed. It matters only without a sandbox, where a process can slip away.
const drainTimeout = 250 * time.Millisecond

// An output is the judge's end of a pipe that the program writes.
type output struct {
	gone atomic.Bool

	reading sync.Mutex
	pipe    *os.File
	rest    *bytes.Reader // what was left in the pipe, once that is closed
}

func newOutput(pipe *os.File) *output { return &output{pipe: pipe} }

func (o *output) Read(buffer []byte) (int, error) {
	o.reading.Lock()
	defer o.reading.Unlock()
	if o.rest != nil {
		return o.rest.Read(buffer)
	}
	return o.readPipe(buffer)
}

func (o *output) readPipe(buffer []byte) (int, error) {
	for {
		gone := o.gone.Load()
		if gone {
			o.writersGone()
		}
		n, err := o.pipe.Read(buffer)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		if gone {
			return 0, io.EOF
		}
	}
}

func (o *output) writersGone() {
	o.gone.Store(true)
	_ = o.pipe.SetReadDeadline(time.Now().Add(drainTimeout)) // pipes without deadlines have no stray writers
}

// maxPipeBytes is the most that a pipe can hold.
const maxPipeBytes = 1 << 20

// detach closes the pipe, and keeps what is in it for later reads.
func (o *output) detach() {
	o.reading.Lock()
	defer o.reading.Unlock()
	var rest []byte
	buffer := make([]byte, 4096)
	for len(rest) <= maxPipeBytes {
		n, err := o.readPipe(buffer)
		if rest = append(rest, buffer[:n]...); err != nil {
			break
		}
	}
	o.rest = bytes.NewReader(rest)
	_ = o.pipe.Close()
}

// logPart is the size of a log's head, and of its tail.
const logPart = 32 << 10

// A log keeps the head and the tail of what is written to it.
type log struct {
	head, tail []byte
	size       int64
}

func (l *log) Write(data []byte) (int, error) {
	l.size += int64(len(data))
	n := min(len(data), logPart-len(l.head))
	l.head = append(l.head, data[:n]...)
	if l.tail = append(l.tail, data[n:]...); len(l.tail) > 4*logPart {
		l.tail = append(l.tail[:0], l.tail[len(l.tail)-logPart:]...)
	}
	return len(data), nil
}

func (l *log) bytes() []byte {
	if l.size <= 2*logPart {
		return append(l.head, l.tail...)
	}
	gap := fmt.Appendf(l.head, "\n[%d bytes left out]\n", l.size-2*logPart)
	return append(gap, l.tail[len(l.tail)-logPart:]...)
}

// drainLog reads a pipe as it fills. Call the result once the tree has ended.
func drainLog(pipe *os.File) func() ([]byte, int64) {
	var kept log
	source, done := newOutput(pipe), make(chan struct{})
	go func() {
		defer close(done)
		// A first small read spares the many silent programs a large buffer.
		if _, err := io.CopyN(&kept, source, 1); err == nil {
			_, _ = io.Copy(&kept, source) // it fails only when the pipe is closed below
		}
	}()
	return func() ([]byte, int64) {
		source.writersGone()
		select {
		case <-done:
		case <-time.After(8 * drainTimeout): // a stray writer that never pauses
		}
		_ = pipe.Close()
		<-done
		return kept.bytes(), kept.size
	}
}
