package journal

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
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

// attach moves a record's transcript and log to the attachments file.
func (j *Journal) attach(record *Record) error {
	transcript, log := record.Result.Transcript, record.Result.Log
	record.Result.Transcript, record.Result.Log = nil, nil
	if len(transcript)+len(log) == 0 {
		return nil
	}
	var packed bytes.Buffer
	j.packer.Reset(&packed)
	if _, err := j.packer.Write(slices.Concat(transcript, log)); err != nil {
		return err
	}
	if err := j.packer.Close(); err != nil {
		return err
	}
	end, err := j.attachments.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	record.Attached = Attachment{Offset: end, Length: int64(packed.Len()), Transcript: len(transcript)}
	packed.WriteString(endMark)
	_, err = j.attachments.Write(packed.Bytes())
	return err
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
