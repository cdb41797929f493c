package server

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
	"github.com/podium/podium/reference/text"
)

// uploadPatience is how long an upload may go without sending a byte.
const uploadPatience = time.Minute

// A delivery is an upload's form as it arrived. Its files are streamed into a
// zip on the disk, so that they pass the same checks as any archive's members.
type delivery struct {
	fields map[string]string
	names  []string
	spool  *os.File
	zip    *zip.Writer
	size   int64
	limit  int64
	// arrived is the moment of its last byte.
	arrived time.Time
}

// A patientReader moves a request's deadline on with each read. It tells the client's errors from the disk's.
type patientReader struct {
	io.ReadCloser
	control *http.ResponseController
}

func (p patientReader) Read(into []byte) (int, error) {
	_ = p.control.SetReadDeadline(time.Now().Add(uploadPatience)) // on a closed connection the read fails too
	return p.ReadCloser.Read(into)
}

func tooLarge(limit int64) error {
	return refuse(http.StatusRequestEntityTooLarge, "The upload is past the limit of %s. Leave out build results and data files.", formatSize(limit))
}

// receive reads a multipart form. The caller closes the delivery.
func receive(r *request, dir string, limit int64) (*delivery, error) {
	const framing = 4 << 20 // the headers of the most files that an entry may have
	if r.ContentLength > limit+framing {
		return nil, tooLarge(limit)
	}
	r.Body = http.MaxBytesReader(r.w, patientReader{r.Body, http.NewResponseController(r.w)}, limit+framing)
	form, err := r.MultipartReader()
	if err != nil {
		return nil, refuse(http.StatusUnsupportedMediaType, "Send the files as multipart/form-data, as curl -F code=@FILE does.")
	}
	d := &delivery{fields: map[string]string{}, limit: limit}
	if d.spool, err = os.CreateTemp(dir, "upload-"); err != nil {
		return nil, err
	}
	d.zip = zip.NewWriter(d.spool)
	if err := d.read(form); err != nil {
		d.close()
		return nil, err
	}
	d.arrived = time.Now()
	return d, nil
}

func (d *delivery) close() {
	// What cannot be removed now goes at the next start.
	_, _ = d.spool.Close(), os.Remove(d.spool.Name())
}

func (d *delivery) read(form *multipart.Reader) error {
	for {
		part, err := form.NextPart()
		if err == io.EOF { // a wrapped EOF is a form that broke off
			return d.zip.Close()
		} else if err != nil {
			return d.blame(err)
		}
		if err := d.readPart(part); err != nil {
			return d.blame(err)
		}
	}
}

// blame takes an error for the sender's unless it is the disk's.
func (d *delivery) blame(err error) error {
	switch {
	case errors.As(err, new(*Refusal)), errors.As(err, new(*os.PathError)):
		return err
	case errors.As(err, new(*http.MaxBytesError)):
		return tooLarge(d.limit)
	}
	return refuse(http.StatusBadRequest, "The upload broke off, and nothing was stored (%v). Send it again.", err)
}

func (d *delivery) readPart(part *multipart.Part) error {
	// Part.FileName would drop the folders of a folder's files.
	_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	switch name := disposition["filename"]; {
	case name != "":
		return d.addFile(text.Decode([]byte(name)), part)
	case part.FormName() == "source":
		source := bufio.NewReader(part)
		if _, err := source.Peek(1); errors.Is(err, io.EOF) {
			return nil
		}
		if d.fields["filename"] == "" {
			return refuse(http.StatusBadRequest, "Pasted source needs a file name, such as main.c, since that tells its language.")
		}
		d.fields["pasted"] = d.fields["filename"]
		return d.addFile(d.fields["filename"], source)
	}
	const mostFields, longestField = 20, 1000
	value, err := io.ReadAll(io.LimitReader(part, longestField+1))
	if len(d.fields) >= mostFields || len(value) > longestField || len(part.FormName()) > longestField {
		return refuse(http.StatusBadRequest, "The form has too many fields, or too long a one. Send an entry as a file, as curl -F code=@FILE does.")
	}
	d.fields[part.FormName()] = strings.TrimSpace(string(value))
	return err
}

func (d *delivery) addFile(name string, content io.Reader) error {
	const longestPath = 1000
	if len(d.names) == store.MaxTreeFiles {
		return refuse(http.StatusRequestEntityTooLarge, "The upload has more than the limit of %d files. Send only what is needed.", store.MaxTreeFiles)
	} else if len(name) > longestPath || strings.HasSuffix(name, "/") {
		return refuse(http.StatusBadRequest, "%s cannot be the name of a file.", text.Quote(name))
	}
	d.names = append(d.names, name)
	member, err := d.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	if err != nil {
		return err
	}
	size, err := io.Copy(member, io.LimitReader(content, d.limit-d.size+1))
	if d.size += size; d.size > d.limit {
		return tooLarge(d.limit)
	}
	return err
}

// title names the upload for its owner.
func (d *delivery) title() string {
	first, _, inFolder := strings.Cut(d.names[0], "/")
	if len(d.names) > 1 && !inFolder {
		return fmt.Sprintf("%s and %d more", first, len(d.names)-1)
	}
	return first
}

// tree returns the entry's files. A single archive is unpacked.
func (d *delivery) tree() (store.Tree, error) {
	if len(d.names) == 0 {
		return nil, refuse(http.StatusBadRequest, "There is no file in the upload. Choose files, a folder or an archive, or paste source.")
	}
	size, err := d.spool.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	tree, _, err := store.UnpackFrom("upload.zip", io.NewSectionReader(d.spool, 0, size), d.limit)
	if err == nil && len(tree) == 1 {
		file := &tree[0]
		if d.fields["pasted"] != "" {
			// A browser ends each line of a text field with CR LF.
			file.Data = bytes.ReplaceAll(file.Data, []byte("\r\n"), []byte("\n"))
		}
		inner, isArchive, innerErr := store.UnpackFrom(file.Path, io.NewSectionReader(bytes.NewReader(file.Data), 0, int64(len(file.Data))), d.limit)
		if isArchive {
			tree, err = inner, innerErr
		}
	}
	if err == nil {
		tree, err = submission.UnwrapWithin(tree, d.limit)
	}
	if err != nil || len(tree) == 0 {
		return nil, refuse(http.StatusBadRequest, "The upload cannot be taken: %v.", cmp.Or(err, errors.New("it holds no file of an entry")))
	}
	return tree, nil
}
