package round

import (
	"reflect"
	"testing"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/results"
)

func TestWithheldAuthorsShowInNoMessage(t *testing.T) {
	const finding = "src/by team one.go:12: keeps state (team one.go:20 may change it)"
	breaker := results.Standing{Status: results.Disqualified, Reason: "breaks a source rule: " + finding, Notes: []string{finding}, Authors: []string{"team one"}}
	want := results.Standing{Status: results.Disqualified, Reason: "breaks a source rule: keeps state", Notes: []string{"keeps state"}}
	if got := Withhold(breaker, config.Publish{}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := Withhold(breaker, config.Publish{Authors: true}); got.Notes[0] != finding || got.Reason != breaker.Reason {
		t.Errorf("with authors, got %+v", got)
	}
	ruled := results.Standing{Status: results.Disqualified, Reason: "sent again (at 23:59 on the day)"}
	if got := Withhold(ruled, config.Publish{}).Reason; got != ruled.Reason {
		t.Errorf("the organizer's reason reads %q", got)
	}
	broken := results.Standing{Status: results.BuildError, Reason: "class TeamOne is public"}
	if got := Withhold(broken, config.Publish{}).Reason; got == broken.Reason || got == "" {
		t.Errorf("a build error reads %q", got)
	}
}
