package journal

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/podium/podium/judge/internal/game"
)

// endMark follows each attachment.
const endMark = "\n"

// An Attachment is one gzip member in the attachments file: a run's transcript,
// its log, and then its feedback files as JSON. The zero Attachment is that of a run without any.
type Attachment struct {
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
	// Transcript and Feedback are the lengths of those parts, unpacked.
	Transcript int `json:"transcript"`
	Feedback   int `json:"feedback,omitempty"`
}

// attach moves a record's transcript, log and feedback to the attachments file.
func (j *Journal) attach(record *Record) error {
	transcript, log := record.Result.Transcript, record.Result.Log
	var feedback []byte
	if len(record.Result.Feedback) > 0 {
		feedback, _ = json.Marshal(record.Result.Feedback) // names and bytes always encode
	}
	record.Result.Transcript, record.Result.Log, record.Result.Feedback = nil, nil, nil
	if len(transcript)+len(log)+len(feedback) == 0 {
		return nil
	}
	var packed bytes.Buffer
	j.packer.Reset(&packed)
	if _, err := j.packer.Write(slices.Concat(transcript, log, feedback)); err != nil {
		return err
	}
	if err := j.packer.Close(); err != nil {
		return err
	}
	end, err := j.attachments.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	record.Attached = Attachment{Offset: end, Length: int64(packed.Len()), Transcript: len(transcript), Feedback: len(feedback)}
	packed.WriteString(endMark)
	_, err = j.attachments.Write(packed.Bytes())
	return err
}

// Read returns the transcript and the log, from the journal in a folder. It needs no lock.
func (a Attachment) Read(dir string) (transcript, log []byte, err error) {
	var result game.RunResult
	err = a.Fill(dir, &result)
	return result.Transcript, result.Log, err
}

// Fill gives a result its transcript, its log and its feedback.
func (a Attachment) Fill(dir string, result *game.RunResult) error {
	if a.Length == 0 {
		return nil
	}
	file, err := os.Open(filepath.Join(dir, attachmentsName))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var data []byte
	unpacker, err := gzip.NewReader(io.NewSectionReader(file, a.Offset, a.Length))
	if err == nil {
		data, err = io.ReadAll(unpacker)
	}
	end := len(data) - a.Feedback
	if err != nil || end < a.Transcript || a.Feedback > 0 && json.Unmarshal(data[end:], &result.Feedback) != nil {
		return fmt.Errorf("%s is damaged at byte %d; restore it from a backup, or judge again with --fresh", file.Name(), a.Offset)
	}
	result.Transcript, result.Log = data[:a.Transcript:a.Transcript], data[a.Transcript:end:end]
	return nil
}

// dropTornAttachments forgets the records whose attachment a power cut has lost. The
// gap is filled, so that no later attachment lands where such a record points.
func (j *Journal) dropTornAttachments() error {
	size, err := j.attachments.Seek(0, io.SeekEnd)
	end := size
	maps.DeleteFunc(j.index, func(_ string, r *Record) bool {
		torn := !j.intact(r.Attached)
		if torn {
			end = max(end, r.Attached.Offset+r.Attached.Length+int64(len(endMark)))
		}
		return torn
	})
	if err != nil || end == size {
		return err
	}
	return j.attachments.Truncate(end)
}

// intact says that an attachment reached the disk whole, as its last bytes show.
func (j *Journal) intact(a Attachment) bool {
	if a.Length == 0 {
		return true
	}
	last := make([]byte, len(endMark))
	_, err := j.attachments.ReadAt(last, a.Offset+a.Length)
	return err == nil && string(last) == endMark
}
