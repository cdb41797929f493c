package config

import (
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/games"
)

func TestLiveKeysAreInheritedAndOverridden(t *testing.T) {
	event := mustParse(t, []byte(`
timezone: UTC
start: 2027-03-03 10:00
freeze: 1h
live: hidden
contests:
  hashi: {deadline: 2027-03-03 14:59}
  hamster: {start: 2027-03-04, freeze: 2027-03-05 12:00, live: [{generate: {count: 2}}]}
`))
	at := func(day, hour int) time.Time { return time.Date(2027, 3, day, hour, 0, 0, 0, time.UTC) }
	if live := event.Contests[0].Live; !live.Hidden || !live.Start.Equal(at(3, 10)) || !live.Freeze.Equal(at(3, 14)) {
		t.Errorf("hashi has %+v", live)
	}
	if live := event.Contests[1].Live; live.Hidden || len(live.Sources) != 1 || !live.Start.Equal(at(4, 0)) || !live.Freeze.Equal(at(5, 12)) {
		t.Errorf("hamster has %+v", live)
	}
	if event.Server.Public() || event.Server.Signup == Open {
		t.Error("an event is open to strangers by default")
	}
}

func TestMistakesInTheServersKeysAreNamed(t *testing.T) {
	for keys, want := range map[string]string{
		"live: hiden":                      "write public, hidden, or a list",
		"live: []":                         "the list is empty",
		"start: 2027-03-04":                "start after its deadline",
		"freeze: 2027-03-05":               "freeze after its deadline",
		"overall: icpc":                    "count from the start",
		"signup: yes":                      "is not valid",
		"oidc: {issuer: 'https://a.test'}": "client-id",
		"oidc: {issuer: 'http://a.test', client-id: x}": "https://",
	} {
		_, err := Parse(games.All, "contests.yaml", []byte(keys+"\ncontests: {hashi: {deadline: 2027-03-03}}"))
		if err == nil || !strings.Contains(err.Error(), "contests.yaml:1: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", keys, err, want)
		}
	}
}
