package submission

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podium/podium/reference/text"
)

func TestListsAsPeopleSaveThem(t *testing.T) {
	const want = "mail/a b.zip|grün|2027-03-03 21:15\nmail/sub/c.py|plain|\n"
	for name, list := range map[string]string{
		"bare":           "a b.zip,grün,2027-03-03 21:15\nsub/c.py,plain",
		"header":         "path,name,at\n\"a b.zip\", grün, \"2027-03-03 21:15\"\n\n# later\nsub/c.py,plain,\n,,\n",
		"spreadsheet":    "Submissions;;;\r\nTime;Remark;Name;File\r\n2027-03-03 21:15;on time, just;grün;a b.zip\r\n;;plain;sub\\c.py\r\n",
		"odd cells":      "path,name,at,comment\na b.zip,grün,2027-03-03 21:15,resent; the first\twas empty\nsub/c.py,plain,,\"two\n# lines\"\n",
		"tabs and a BOM": "\uFEFFa b.zip\tgrün\t2027-03-03 21:15\nsub/c.py\tplain\t\n",
	} {
		submissions, err := ReadList("mail/list.csv", []byte(list))
		got := ""
		for _, s := range submissions {
			got += fmt.Sprintf("%s|%s|%s\n", filepath.ToSlash(s.Path), s.Name, s.At)
		}
		if got != want || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if uploads, err := ReadList("list.csv", []byte("name,path\n#1 team,a.zip\n#old\nb,#7.sh")); err != nil || len(uploads) != 2 || uploads[0].Name != "#1 team" {
		t.Errorf("with # in cells: got %v, %v", uploads, err)
	}
	for list, want := range map[string]string{
		"":                                      "list.csv: the list is empty",
		"a.zip,gr\xfcn":                         "list.csv:1: this line is not in UTF-8",
		"file;name;Date;Time":                   `list.csv:1: the columns "Date" and "Time" could both be meant`,
		"a.zip,a\nb.zip":                        "list.csv:2: expected a path, a name and a time",
		"a.zip,a,Wed, 3 Mar 2027 21:15 +0100":   "list.csv:1: expected a path, a name and a time",
		"path,name,sent\na.zip,a,2027-03-03":    `list.csv:1: no column is called "at" or "time"`,
		"path,name,at\na.zip,a,3.3.2027, 21:15": "list.csv:2: expected a path, a name and a time",
		"a.zip,\"a":                             "list.csv:1: extraneous or missing",
	} {
		if _, err := ReadList("list.csv", []byte(list)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", list, err, want)
		}
	}
}

func FuzzReadList(f *testing.F) {
	f.Add([]byte("Title\nname;path;time\n\"a;\"\"b\";c.zip;2027-03-03\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		submissions, err := ReadList("list.csv", data)
		if err != nil && !errors.As(err, new(*text.Error)) || err == nil && submissions[0].Name == "" {
			t.Errorf("got %v, %v", submissions, err)
		}
	})
}
