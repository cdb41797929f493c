package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"

	"github.com/podium/podium/judge/internal/game"
	"github.com/podium/podium/judge/internal/job"
)

// A Record is one finished run.
type Record struct {
	RunID
	// Key is the hash of the place and of all that the outcome depends on.
	Key string `json:"key"`
	job.Host
	Result game.RunResult `json:"outcome"`
	// Attached locates the outcome's transcript and log.
	Attached Attachment `json:"attached,omitzero"`
}

// A RunID says which run a record is of.
type RunID struct {
	Contest string `json:"contest"`
	// Entry is empty for the game's own player.
	Entry    string `json:"entry"`
	Level    string `json:"level"`
	Compiler string `json:"compiler,omitempty"`
	// Block numbers a timed block from 1, and is 0 for a run that is not timed.
	Block int `json:"block,omitempty"`
}

// A line of the journal has one of its fields set.
type line struct {
	Format int     `json:"format,omitempty"`
	Run    *Record `json:"run,omitempty"`
	// Fresh names a contest whose earlier records no longer count.
	Fresh string `json:"fresh,omitempty"`
	// Finished names a contest whose fresh start has been judged to its end.
	Finished string `json:"finished,omitempty"`
}

// encode writes a checksum, a space and the JSON.
func (l line) encode(out *bytes.Buffer) error {
	data, err := json.Marshal(l)
	fmt.Fprintf(out, "%s%s\n", checksum(data), data)
	return err
}

func decode(data []byte) (l line, ok bool) {
	const head = len("01234567 ")
	data = bytes.TrimRight(data, "\r\n")
	ok = len(data) > head && string(data[:head]) == checksum(data[head:]) && json.Unmarshal(data[head:], &l) == nil
	return l, ok
}

func checksum(data []byte) string {
	return fmt.Sprintf("%08x ", crc32.ChecksumIEEE(data))
}
