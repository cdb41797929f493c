package sandbox

import (
	"os"
	"sync"
)

// An input feeds a program's standard input without ever blocking the sender.
// What the pipe takes at once is written in the sender's goroutine, which keeps
// a round trip short; only the rest waits for a goroutine of its own.
type input struct {
	pipe     *os.File
	writeNow func([]byte) int

	mu       sync.Mutex
	queue    []byte
	backlog  int // the queue, and what is being written of it
	flushing bool
	closed   bool // to further sends
}

// flushStep bounds one write, so that the backlog shrinks as the program reads.
const flushStep = 64 << 10

// newInput takes a nil pipe for a program whose input is a file.
func newInput(pipe *os.File) *input {
	if pipe == nil {
		return &input{closed: true}
	}
	return &input{pipe: pipe, writeNow: nonblockingWriter(pipe)}
}

func (in *input) Send(data []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed || len(data) == 0 {
		return
	}
	if !in.flushing {
		if data = data[in.writeNow(data):]; len(data) == 0 {
			return
		}
		in.flushing = true
		go in.flush()
	}
	in.queue = append(in.queue, data...)
	in.backlog += len(data)
}

func (in *input) flush() {
	in.mu.Lock()
	defer in.mu.Unlock()
	for len(in.queue) > 0 {
		step := in.queue[:min(len(in.queue), flushStep)]
		in.queue = in.queue[len(step):]
		in.mu.Unlock()
		_, err := in.pipe.Write(step)
		in.mu.Lock()
		if err != nil { // the program has closed its input
			in.queue, in.closed = nil, true
		}
		in.backlog = len(in.queue)
	}
	in.queue, in.flushing = nil, false
	if in.closed {
		_ = in.pipe.Close()
	}
}

func (in *input) Backlog() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.backlog
}

func (in *input) CloseInput() {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed = true; !in.flushing {
		_ = in.pipe.Close()
	}
}

// drop forgets what the ended program did not read.
func (in *input) drop() {
	in.mu.Lock()
	in.queue, in.backlog, in.closed = nil, 0, true
	in.mu.Unlock()
	_ = in.pipe.Close()
}
