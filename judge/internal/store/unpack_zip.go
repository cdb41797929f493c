package store

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"strings"
)

func (c *collector) readZip(content *io.SectionReader) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // admit names the path
		return damaged(err)
	}
	// A zip states its sizes up front, and the reader holds it to them.
	for _, member := range archive.File {
		if err := c.charge(int64(member.UncompressedSize64)); err != nil {
			return err
		}
	}
	for _, member := range archive.File {
		if err := c.zipMember(member, MemberName(member)); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) zipMember(member *zip.File, name string) error {
	clean, err := c.admit(name)
	mode := member.Mode()
	const encrypted = 1
	switch {
	case err != nil || clean == "" || mode.IsDir() || strings.HasSuffix(name, `\`):
		return err
	case member.Flags&encrypted != 0:
		return errors.New("it has a password; unpack it yourself, and name the folder")
	case mode.Type()&^fs.ModeSymlink != 0:
		return special(name)
	}
	reader, err := member.Open()
	if err != nil {
		return damaged(err)
	}
	data, err := io.ReadAll(reader)
	if err = errors.Join(err, reader.Close()); err != nil {
		return damaged(err)
	}
	if mode&fs.ModeSymlink != 0 {
		c.symlink(clean, string(data))
		return nil
	}
	return c.add(File{Path: clean, Data: data, Executable: mode&0o100 != 0})
}
