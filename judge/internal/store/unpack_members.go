package store

import (
	"archive/zip"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// MemberName is the name of a zip's member in UTF-8.
func MemberName(member *zip.File) string {
	if utf8.ValidString(member.Name) {
		return member.Name
	}
	name, _ := charmap.CodePage850.NewDecoder().String(member.Name) // Windows' own zip writes names in the code page of DOS
	return name
}

// UnpackMembers reads some members of a zip as if they were an archive of their
// own, in which each has the name that is given for it.
func UnpackMembers(members []*zip.File, names []string) (Tree, error) {
	c := collector{limit: MaxTreeSize}
	for _, member := range members {
		if err := c.charge(int64(member.UncompressedSize64)); err != nil {
			return nil, err
		}
	}
	for i, member := range members {
		if err := c.zipMember(member, names[i]); err != nil {
			return nil, err
		}
	}
	return c.finish()
}
