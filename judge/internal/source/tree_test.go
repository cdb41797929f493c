package source

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNormalize(t *testing.T) {
	for data, want := range map[string]string{
		"\"\xe4\"\r\n\x1a":              "\"\xe4\"\n",
		"\xef\xbb\xbf\"\xe4\xc3\xa4\"":  "\"\xe4\xc3\xa4\"",
		"\xff\xfe\xe4\x00\r\x00\n\x00":  "ä\n",
		"# coding: latin-1\n'\xe4'":     "# coding: latin-1\n'\xe4'",
		"\xef\xbb\xbf# coding: latin-1": "# coding: utf-8",
	} {
		if got := normalize([]byte(data)); got != want {
			t.Errorf("%q became %q, want %q", data, got, want)
		}
	}
}

func TestAnyLiteralKeepsItsBytesAndIsNoCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\xe4", "ä", "\xff\xfe", "//", "/*", "*/", "'", `\"`, `\\`, "void main(", ")", "#", "1"}
	for range 1000 {
		var content string
		for range random.IntN(8) {
			content += pieces[random.IntN(len(pieces))]
		}
		for _, literal := range []string{`"` + content + `"`, `u8R"x(` + content + "\n)\"" + `)x"`} {
			file := &File{Path: "a.cpp", Text: normalize([]byte("f(" + literal + "); // \xe4"))}
			if got := file.ValidComments(); got != "f("+literal+"); // ?" {
				t.Fatalf("%q became %q", literal, got)
			}
			if code := file.Code(); strings.Join(strings.Fields(code), "") != "f();" || len(code) != len(file.Text) {
				t.Fatalf("the code of %q is %q", file.Text, code)
			}
		}
	}
}

func TestANameInAnOldEncodingIsMentioned(t *testing.T) {
	if !Mentions("sh gr\xf6\xdfe.sh", "gr\xf6\xdfe.sh") {
		t.Error("it is not found")
	}
}
