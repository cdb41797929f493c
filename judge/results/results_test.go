package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
)

// The results of the first release, which are never rewritten.
const fixture = "../cli/testdata/format-1/results/round-1/results.json"

func TestEveryFieldOfFormat1KeepsItsNameAndValue(t *testing.T) {
	stored, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	round, err := Read(bytes.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	written, err := json.Marshal(round)
	var before, after any
	if err := errors.Join(err, json.Unmarshal(stored, &before), json.Unmarshal(written, &after)); err != nil || !reflect.DeepEqual(before, after) {
		t.Errorf("read and written again, it is %s: %v", written, err)
	}
	if first := round.Contests[0].Standings[0]; first.Entry != "three" || first.Rank != 1 || first.Status != Ranked || first.Runs[0].Verdict != OK {
		t.Errorf("the first standing is %+v", first)
	}
}

func TestReadRefusesWhatItCannotTrust(t *testing.T) {
	for content, want := range map[string]string{
		"":                    "not a results file",
		"[1]":                 "not a results file",
		`{"round": "r"}`:      `it has no "format"`,
		`{"format": 1, "cont`: "not a results file",
		`{"format": 99}`:      "install a newer one",
	} {
		if _, err := Read(strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	if round, err := Read(strings.NewReader(`{"format": 1, "round": "r", "added_later": true}`)); err != nil || round.Round != "r" {
		t.Errorf("with a field of a later version: %+v, %v", round, err)
	}
}
