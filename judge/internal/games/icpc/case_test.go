package icpc

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestTheStoredFormatStaysAsItIs(t *testing.T) {
	fixture, err := os.ReadFile("testdata/format-1.case")
	if err != nil {
		t.Fatal(err)
	}
	want := testCase{
		caseSettings: caseSettings{Group: "secret/a", Args: []string{"-x"}, ValidatorArgs: []string{"case_sensitive"}, Worth: scoreRule{Kind: kindBounded, Accepted: 12.5}},
		Input:        []byte("1 2\n"), Answer: []byte{}, Files: map[string][]byte{"maps/a b.txt": []byte("hi")},
	}
	if got, err := decodeCase(fixture); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if written, err := want.Encode(); err != nil || !bytes.Equal(written, fixture) {
		t.Errorf("wrote %q, %v", written, err)
	}
	if _, err := decodeCase(bytes.Replace(fixture, []byte("1 2\n"), []byte("1 2\r\n"), 1)); err == nil {
		t.Error("a changed line end passes")
	}
}

func TestTheFormatWithStandInsStaysAsItIs(t *testing.T) {
	fixture, err := os.ReadFile("testdata/format-2.case")
	if err != nil {
		t.Fatal(err)
	}
	want := testCase{
		caseSettings: caseSettings{Group: "sample", Worth: scoreRule{Kind: kindUnscored, Accepted: 1}, Hint: "Add."},
		Input:        []byte("1 2\n"), Answer: []byte("any\n"), StandIns: map[string][]byte{".out": []byte("3\n")},
	}
	if got, err := decodeCase(fixture); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if written, err := want.Encode(); err != nil || !bytes.Equal(written, fixture) {
		t.Errorf("wrote %q, %v", written, err)
	}
}

func FuzzCase(f *testing.F) {
	f.Add([]byte("1 2\n"), []byte("\n== 1 bytes: answer\n"))
	f.Add([]byte("podium-case 1\n{}\n== 1 bytes: input\nx\n== 9 bytes: answer\n"), []byte{})
	f.Fuzz(func(t *testing.T, input, answer []byte) {
		if c, err := decodeCase(input); err == nil && len(c.Input)+len(c.Answer) >= len(input) {
			t.Error("the parts are larger than their file")
		}
		data, _ := testCase{Input: input, Answer: answer}.Encode()
		if c, err := decodeCase(data); err != nil || !bytes.Equal(c.Input, input) || !bytes.Equal(c.Answer, answer) {
			t.Errorf("got %+v, %v", c, err)
		}
	})
}

func TestOnlyWhatWindowsDoesIsUndone(t *testing.T) {
	for saved, want := range map[string]string{
		"1\r\n2\r\n": "1\n2\n", "\xef\xbb\xbf1\n": "1\n", "\xff\xfe1\x00\r\x00\n\x00": "1\n",
		"1\r\n2\n": "1\r\n2\n", "\x00\r\n": "\x00\r\n", "\xe9 \n\n": "\xe9 \n\n", "\x01\r\n": "\x01\r\n", "\xe9\r\n": "\xe9\n",
		"\xff\xfe\x00\x00\x01\x00\x02\x00": "\xff\xfe\x00\x00\x01\x00\x02\x00", "\xfe\xffAB": "\xfe\xffAB",
		"\xff\xfe1\x002": "\xff\xfe1\x002", "\xef\xbb\xbf1\x80": "\xef\xbb\xbf1\x80",
	} {
		if got := string(clean([]byte(saved))); got != want {
			t.Errorf("%q: got %q, want %q", saved, got, want)
		}
	}
}

func TestScore(t *testing.T) {
	type files = map[string][]byte
	score, share := func(s string) files { return files{scoreFile: []byte(s)} }, func(s string) files { return files{multiplierFile: []byte(s)} }
	for _, c := range []struct {
		kind     scoreKind
		accepted bool
		feedback files
		want     float64
		fault    string
	}{
		{kindBounded, true, nil, 10, ""},
		{kindBounded, true, score(" 2.5\n"), 2.5, ""},
		{kindBounded, true, score("10.0000004"), 10, ""},
		{kindBounded, true, share("0.25"), 2.5, ""},
		{kindBounded, true, score("10.1"), 0, "out of range"},
		{kindBounded, true, score("-1"), 0, "out of range"},
		{kindBounded, true, share("1.5"), 0, "out of range"},
		{kindBounded, true, score("nan"), 0, "no number"},
		{kindBounded, true, score(""), 0, "no number"},
		{kindBounded, true, files{scoreFile: []byte("1"), multiplierFile: []byte("1")}, 0, "too"},
		{kindBounded, false, score("1"), 0, "rejects"},
		{kindUnbounded, true, score("1e6"), 1e6, ""},
		{kindUnbounded, true, score("1e308"), 0, "past the limit"},
		{kindUnbounded, true, nil, 0, "wrote no score.txt"},
		{kindUnbounded, true, share("1"), 0, "without a max_score"},
		{kindFixed, true, score("1"), 0, "pass-fail group"},
		{kindFree, true, score("-30"), -30, ""},
		{kindFree, false, score("30"), -1, ""},
		{kindSample, true, score("anything"), 10, ""},
		{kindUnscored, true, score("3"), 10, ""},
	} {
		got, err := scoreRule{c.kind, 10, -1}.Score(c.accepted, c.feedback)
		if got != c.want || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s, %q: got %v, %v; want %v, %q", c.kind, c.feedback, got, err, c.want, c.fault)
		}
	}
}
