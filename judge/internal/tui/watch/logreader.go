package watch

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"os"
)

// longestLine is the size in bytes past which a debug line is broken.
const longestLine = 4096

// A logReader reads an entry's standard error as it comes.
//
// Commands come through another pipe, and two pipes have no order. So at each
// command the reader writes a mark of its own into this one, and waits until it has
// read the mark again: by then it has read all that was printed before the command.
type logReader struct {
	r, w   *os.File
	mark   []byte // random, so that no entry prints it
	marked chan struct{}
}

func startLogReader(r, w *os.File, line func(string)) *logReader {
	t := &logReader{r: r, w: w, mark: []byte("\x00" + rand.Text()), marked: make(chan struct{}, 1)}
	go t.read(line)
	return t
}

func (t *logReader) read(line func(string)) {
	defer close(t.marked)
	lines := bufio.NewScanner(t.r)
	lines.Split(t.split)
	for lines.Scan() {
		if bytes.Equal(lines.Bytes(), t.mark) {
			t.marked <- struct{}{}
		} else {
			line(string(bytes.TrimRight(lines.Bytes(), "\r\n")))
		}
	}
}

// split yields marks and lines. A mark ends a line that has no end yet.
func (t *logReader) split(data []byte, _ bool) (advance int, token []byte, err error) {
	window := data[:min(len(data), longestLine+len(t.mark))]
	if end := bytes.IndexByte(window, '\n'); end >= 0 {
		window, advance = window[:end], end+1
	} else if len(window) == longestLine+len(t.mark) {
		advance = longestLine // no mark can start before this and go unseen
	}
	switch at := bytes.Index(window, t.mark); {
	case at == 0:
		advance = len(t.mark)
	case at > 0:
		advance = at
	case advance == 0:
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

// catchUp returns once all that was printed so far has been passed on.
func (t *logReader) catchUp() {
	if _, err := t.w.Write(t.mark); err == nil {
		<-t.marked
	}
}

// close takes the last lines. It waits for no end of file, which a stray process could withhold.
func (t *logReader) close() {
	t.catchUp()
	_, _ = t.w.Close(), t.r.Close() // a pipe has nothing to flush
}
