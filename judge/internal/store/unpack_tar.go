package store

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
)

func (c *collector) readGzip(content io.Reader) error {
	unpacker, err := gzip.NewReader(content)
	if err != nil {
		return damaged(err)
	}
	// Headers and padding are not charged to any file, and must end too.
	stream := io.LimitReader(unpacker, c.limit+MaxTreeSize)
	if err := c.readTar(stream); err != nil {
		return err
	}
	// The checksum comes after the last member.
	if _, err := io.Copy(io.Discard, stream); err != nil {
		return damaged(err)
	}
	return nil
}

func (c *collector) readTar(content io.Reader) error {
	archive := tar.NewReader(content)
	for {
		member, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) { // admit names the path
			return damaged(err)
		}
		if err := c.tarMember(member, archive); err != nil {
			return err
		}
	}
}

func (c *collector) tarMember(member *tar.Header, content io.Reader) error {
	if err := c.charge(member.Size); err != nil {
		return err
	}
	clean, err := c.admit(member.Name)
	if err != nil || clean == "" {
		return err
	}
	switch target := member.Linkname; member.Typeflag {
	case tar.TypeDir, tar.TypeXGlobalHeader:
	case tar.TypeSymlink:
		c.symlink(clean, target)
	case tar.TypeLink:
		c.links = append(c.links, link{clean, tidy(target)})
	case tar.TypeReg, tar.TypeGNUSparse:
		data, err := io.ReadAll(content)
		if err != nil {
			return damaged(err)
		}
		return c.add(File{Path: clean, Data: data, Executable: member.Mode&0o100 != 0})
	default:
		return special(member.Name)
	}
	return nil
}
