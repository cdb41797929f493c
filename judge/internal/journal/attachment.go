package journal

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/game"
)

// endMark follows each attachment.
const endMark = "\n"

// An Attachment is one gzip member in the attachments file: a run's transcript,
// then its log. The zero Attachment is that of a run with neither.
type Attachment struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
	// Transcript is the length of the transcript, unpacked.
	Transcript int `json:"transcript"`
}

// attach moves an outcome's transcript and log to the attachments file.
func (j *Journal) attach(outcome *game.RunResult) (Attachment, error) {
	transcript, log := outcome.Transcript, outcome.Log
	outcome.Transcript, outcome.Log = nil, nil
	if len(transcript)+len(log) == 0 {
		return Attachment{}, nil
	}
	var packed bytes.Buffer
	j.packer.Reset(&packed)
	if _, err := j.packer.Write(slices.Concat(transcript, log)); err != nil {
		return Attachment{}, err
	}
	if err := j.packer.Close(); err != nil {
		return Attachment{}, err
	}
	attachment := Attachment{Offset: j.attachments.size, Length: int64(packed.Len()), Transcript: len(transcript)}
	packed.WriteString(endMark)
	return attachment, j.attachments.append(packed.Bytes())
}

// Read returns the transcript and the log, from the journal in a folder. It needs no lock.
func (a Attachment) Read(dir string) (transcript, log []byte, err error) {
	if a.Length == 0 {
		return nil, nil, nil
	}
	file, err := os.Open(filepath.Join(dir, attachmentsName))
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	var data []byte
	unpacker, err := gzip.NewReader(io.NewSectionReader(file, a.Offset, a.Length))
	if err == nil {
		data, err = io.ReadAll(unpacker)
	}
	if err != nil || len(data) < a.Transcript {
		return nil, nil, fmt.Errorf("%s is damaged at byte %d; restore it from a backup, or judge again with --fresh", file.Name(), a.Offset)
	}
	return data[:a.Transcript:a.Transcript], data[a.Transcript:], nil
}

// intact says that an attachment reached the disk whole, as its last bytes show.
func (j *Journal) intact(a Attachment) bool {
	if a.Length == 0 {
		return true
	}
	last := make([]byte, len(endMark))
	_, err := j.attachments.file.ReadAt(last, a.Offset+a.Length)
	return err == nil && string(last) == endMark
}
