package server

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

// byMail takes a version in as another command does.
func (s *site) byMail(owner, script string) upload {
	s.Helper()
	version := submission.Submission{Owner: owner, At: time.Now().Add(-time.Hour)}
	version, err := submission.Add(s.event().Contests[0], version, store.Tree{{Path: "main.sh", Data: []byte(script)}})
	s.check(err)
	return newUpload("sum", version)
}

func TestAChangeAfterTheFinalJudgingNeedsANewJudgingAndANewThaw(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	lucky := s.contestant("guesser")
	told := lucky.judged(guesser)
	s.act("close")
	s.act("judge")
	lucky.get("/submissions/" + told.ID).lacks("final result")
	s.act("thaw")
	s.byMail("mailed", adder)
	s.organizer.post("/organize/publish").want(http.StatusConflict, "Judge the round again")
	s.organizer.get("/organize").want(http.StatusOK, `id="judge"`, "Judge the round again")
	s.organizer.post("/organize/reopen").want(http.StatusConflict)
	s.act("judge")
	lucky.sees("/board", "Provisional").lacks("/3")

	for range 2 {
		s.organizer.post("/organize/thaw?board=sum", "steps", "1").want(http.StatusOK)
	}
	lucky.seesRanking("[{1 mailed} {2 guesser}]")
	lucky.get("/").want(http.StatusOK, "final: rank 2")
	lucky.get("/submissions/"+told.ID).want(http.StatusOK, "final result", "rank 2", "1 public level")
	lucky.get("/board/sum/guesser").want(http.StatusOK, "figures above are final")
}

func TestAChosenNameOwnsNothingThatTheOrganizerFiles(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	team := s.contestant("student")
	team.post("/team/name", "name", "reference").want(http.StatusOK)
	model := "/submissions/" + s.byMail("reference", adder).ID
	s.organizer.sees("/organize", "A team has chosen the name reference")
	team.get(model + "/source").want(http.StatusNotFound)
	team.get("/contests/sum").want(http.StatusOK, "There are none yet")
	team.send("/contests/sum", "@main.sh", guesser).want(http.StatusConflict, "another name")
	team.post("/team/name", "name", "Rockets").want(http.StatusOK)
	team.judged(guesser)

	mailed := "/submissions/" + s.byMail("Rockets", adder).ID
	s.organizer.sees("/organize", "A team has chosen the name Rockets")
	team.get(mailed).want(http.StatusNotFound)
	s.organizer.post("/organize/people/team", "name", "student", "team", "Rockets").want(http.StatusOK)
	team.get(mailed).want(http.StatusOK)
	s.contestant("REFERENCE").get(model).want(http.StatusOK)
}

func TestAnExtensionStaysWithItsTeamAndLateUploadsAreLimited(t *testing.T) {
	s := newSite(t, eventFile("", "deadline: "+inMinutes(-5)+", entries: {absent: {deadline: "+inMinutes(30)+"}}"))
	extended, late := s.contestant("extended"), s.contestant("late")
	extend := func() answer {
		return s.organizer.post("/organize/decisions", "entry", "extended", "kind", "extension", "value", inMinutes(30))
	}
	extend().want(http.StatusOK, "That is done")
	extended.post("/team/name", "name", "Rockets").want(http.StatusConflict, "such as an extension")
	late.post("/team/name", "name", "Absent").want(http.StatusConflict, "taken")
	s.contestant("partner").post("/join/" + extended.post("/team/invitation").between("/join/", `"`)).want(http.StatusOK)
	for range maxWaiting {
		late.upload(adder)
	}
	late.send("/contests/sum", "@main.sh", adder).want(http.StatusTooManyRequests, "20 late uploads")
	s.act("close")
	extend().want(http.StatusOK, "reopen the round")
}

func TestWhoJoinsAfterTheLastUploadIsAnAuthor(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	first := s.contestant("first")
	first.judged(adder)
	s.contestant("joiner").post("/join/" + first.post("/team/invitation").between("/join/", `"`)).want(http.StatusOK)
	s.contestant("moved")
	s.organizer.post("/organize/people/team", "name", "moved", "team", "first").want(http.StatusOK)
	for _, step := range []string{"close", "judge", "publish"} {
		s.act(step)
	}
	if got := first.get("/results/results.json").between(`"authors": [`, "]"); strings.Join(strings.Fields(got), "") != `"first","joiner","moved"` {
		t.Errorf("the authors are %s", got)
	}
}

func TestAnEditedPackageComesIntoForceAndAnOldVersionIsNotAccepted(t *testing.T) {
	s := newSite(t, eventFile("live: hidden", ""))
	team := s.contestant("adder")
	old := team.judged(adder)
	s.write("sum/data/secret/new.ans", "5\n")
	s.write("sum/data/secret/new.in", "2 2\n")
	s.write("sum/problem_statement/problem.md", "# Sum\n\nThe corrected statement.\n")
	team.sees("/contests/sum", "The corrected statement")
	team.sees("/submissions/"+old.ID, "judged on earlier levels")
	if team.await(old).Accepted || team.judged(adder).Accepted {
		t.Error("a version that is wrong on the new level is accepted")
	}
}

func TestUnderICPCTheFirstAcceptedVersionSolvesTheTask(t *testing.T) {
	s := newSite(t, eventFile("overall: icpc\nlive: hidden\nstart: "+inMinutes(-5), ""))
	team := s.contestant("adder")
	right, wrong := team.judged(adder), team.judged(guesser)
	team.get("/submissions/"+right.ID).want(http.StatusOK, "This version solves the task.")
	team.get("/submissions/"+wrong.ID).want(http.StatusOK, "Version 1 solves the task.")
	team.get("/").want(http.StatusOK, right.ID).lacks(wrong.ID)
}
