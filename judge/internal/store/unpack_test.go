package store

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing"
)

// A member is "name", a folder "name/", or a link "name -> target". A file holds its own name.
func zipOf(t testing.TB, members ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, member := range members {
		name, content, isLink := strings.Cut(member, " -> ")
		header := &zip.FileHeader{Name: name}
		if isLink {
			header.SetMode(fs.ModeSymlink)
		} else if !strings.HasSuffix(name, "/") {
			content = name
		}
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.WriteString(w, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func tarOf(t testing.TB, members ...string) []byte {
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	archive := tar.NewWriter(packer)
	for _, member := range members {
		name, target, isLink := strings.Cut(member, " -> ")
		header, content := &tar.Header{Name: name, Size: int64(len(name))}, name
		if isLink {
			header, content = &tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}, ""
		} else if strings.HasSuffix(name, "/") {
			header, content = &tar.Header{Name: name, Typeflag: tar.TypeDir}, ""
		}
		err := archive.WriteHeader(header)
		if _, writeErr := io.WriteString(archive, content); err != nil || writeErr != nil {
			t.Fatal(err, writeErr)
		}
	}
	if err := errors.Join(archive.Close(), packer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func unpacked(name string, data []byte) (Tree, error) {
	tree, _, err := UnpackFrom(name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), MaxTreeSize)
	return tree, err
}

func paths(tree Tree) string {
	var all []string
	for _, file := range tree {
		all = append(all, file.Path)
	}
	return strings.Join(all, "|")
}

func TestArchivesAsTheyComeByMail(t *testing.T) {
	for _, c := range []struct {
		members []string
		want    string
	}{
		{[]string{"My Entry/", "My Entry/Lo\u0308ser.cpp", "__MACOSX/My Entry/._x", "My Entry/.DS_Store", "._My Entry"}, "My Entry/Löser.cpp"},
		{[]string{"./", "./a", `src\b`, "target/CACHEDIR.TAG", "target/debug/x", "src/c -> ../a"}, "a|src/b|src/c"},
		{[]string{"a", "venv/bin/python -> /usr/bin/python3", "venv/pyvenv.cfg", "venv/lib/x"}, "a"},
		{[]string{"a", "../up"}, "leads outside"},
		{[]string{"a/../../up"}, "leads outside"},
		{[]string{`..\up`}, "leads outside"},
		{[]string{"/tmp/absolute"}, "leads outside"},
		{[]string{`C:\drive`}, "leads outside"},
		{[]string{"a -> ../up"}, "leads outside"},
		{[]string{"a", "b -> /a"}, "leads outside"},
		{[]string{"d -> ..", "d/through"}, "leads outside"},
		{[]string{"a", "A"}, "twice"},
		{[]string{"a", "a/b"}, "both a file and a folder"},
	} {
		for kind, data := range map[string][]byte{"zip": zipOf(t, c.members...), "tar.gz": tarOf(t, c.members...)} {
			tree, err := unpacked("attachment", data)
			if paths(tree) != c.want && (err == nil || !strings.Contains(err.Error(), c.want) || tree != nil) {
				t.Errorf("%s of %q: got %q, %v; want %q", kind, c.members, paths(tree), err, c.want)
			}
		}
	}
}

func TestNamesFromWindows(t *testing.T) {
	if tree, err := unpacked("a.zip", zipOf(t, "L\x94ser.java")); err != nil || paths(tree) != "Löser.java" {
		t.Errorf("got %q, %v", paths(tree), err)
	}
}

func TestLimitsAndDamage(t *testing.T) {
	var bomb, tarBomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "zeros", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	if err = errors.Join(err, archive.Close(), tar.NewWriter(&tarBomb).WriteHeader(&tar.Header{Name: "zeros", Size: 1 << 32})); err != nil {
		t.Fatal(err)
	}
	many := make([]string, MaxTreeFiles+1)
	for i := range many {
		many[i] = fmt.Sprint(i)
	}
	whole := tarOf(t, "a")
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"bomb.zip": {bomb.Bytes(), "limit of 256 MiB"}, "bomb.tar": {tarBomb.Bytes(), "limit of 256 MiB"},
		"many.zip": {zipOf(t, many...), "limit of 10000 files"},
		"cut.zip":  {zipOf(t, "a")[:40], "damaged"}, "cut.tgz": {whole[:len(whole)-4], "damaged"},
		"other.7z": {nil, "unpack this .7z file yourself"},
	} {
		if _, err := unpacked(name, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add("a.zip", zipOf(f, "a/b", "a/c -> b"))
	f.Add("a.tgz", tarOf(f, "a/b", "a/c -> b"))
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		tree, _ := unpacked(name, data)
		for _, file := range tree {
			if !fs.ValidPath(file.Path) || file.Path == "." || strings.Contains(file.Path, `\`) {
				t.Errorf("the path %q got through", file.Path)
			}
		}
	})
}
