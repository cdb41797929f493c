package server

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

func TestARoundFromTheSealToTheReveal(t *testing.T) {
	s := newSite(t, eventFile("", "deadline: "+inMinutes(60)))
	right, lucky := s.contestant("adder"), s.contestant("a-guesser")
	s.act("seal")
	right.get("/contests/sum").want(http.StatusOK, "<strong>sum</strong>", "Sample 1", "Time left", "commitment").lacks("<script>alert")
	right.get("/contests/sum/kit.zip").want(http.StatusOK, "rules.md").lacks(hiddenName)

	first, second := right.judged("exit 1"), right.judged(adder)
	if first.Accepted || !second.Accepted || second.Fate != "counts" || right.await(first).Fate != "superseded" {
		t.Errorf("got %+v and then %+v", first, second)
	}
	right.get("/submissions/"+second.ID).want(http.StatusOK, "Version 2", "This version counts.", "saw 1")
	right.get("/submissions/"+second.ID+"/runs/1").want(http.StatusOK, "saw 1")
	if trial := right.judged("exit 1", "try", "true"); trial.Fate != "trial" || right.await(second).Fate != "counts" {
		t.Errorf("a trial took the place of a version: %+v", trial)
	}
	lucky.judged(guesser)
	// On the public level a guess is as good.
	lucky.seesRanking("[{1 a-guesser} {1 adder}]")

	s.organizer.post("/organize/judge").want(http.StatusConflict, "Close the round first")
	s.act("close")
	right.send("/contests/sum", "@main.sh", adder).want(http.StatusForbidden, "closed")
	s.organizer.post("/organize/publish").want(http.StatusConflict)
	s.act("judge")
	s.organizer.seesRanking("[{1 adder} {2 a-guesser}]")
	lucky.seesRanking("[{1 a-guesser} {1 adder}]")
	lucky.get("/board").want(http.StatusOK, "Provisional").lacks("/3")
	lucky.get("/results/").want(http.StatusNotFound)
	if _, err := os.Stat(filepath.Join(s.dir, "results", "round-1", "results.json")); err == nil {
		t.Error("the results were written before the organizer said so")
	}

	s.organizer.post("/organize/thaw?board=sum", "steps", "1").want(http.StatusOK)
	lucky.sees("/board", "1 of 2 places").want(http.StatusOK, "1/3", "▼ 1").lacks("3/3")
	s.restart()
	lucky.sees("/board", "1 of 2 places")
	s.organizer.post("/organize/reopen").want(http.StatusConflict)
	s.act("thaw")
	lucky.seesRanking("[{1 adder} {2 a-guesser}]")

	s.act("publish")
	lucky.get("/results/").want(http.StatusOK, "adder")
	lucky.get("/results/revealed/").want(http.StatusNotFound)
	lucky.get("/results/..%2f..%2fcontests.yaml").want(http.StatusNotFound)
	s.act("reveal")
	lucky.get("/results/results.json").want(http.StatusOK, `"revealed": true`)
	s.organizer.get("/organize/log").want(http.StatusOK, "organizer", "Sealed", "Closed the round", "final judging", "Began to thaw", "Published", "Revealed")
}

func TestAnExtensionMakesALateUploadCountAndADisqualificationHolds(t *testing.T) {
	s := newSite(t, eventFile("", "deadline: "+inMinutes(-5)))
	late := s.contestant("latecomer")
	s.contestant("absent")
	told := late.upload(adder)
	if told.Fate != "late" || told.State != "not-judged" {
		t.Fatalf("got %+v", told)
	}
	decide := func(entry, kind, value string) answer {
		return s.organizer.post("/organize/decisions", "entry", entry, "kind", kind, "value", value)
	}
	decide("latecomr", "extension", inMinutes(5)).want(http.StatusBadRequest, "latecomer")
	decide("latecomer", "extension", inMinutes(-10)).want(http.StatusBadRequest, "after the deadline")
	decide("latecomer", "extension", strings.Replace(inMinutes(5), " ", "T", 1)[:16]).want(http.StatusOK, "May hand in until")
	if told = late.await(told); told.Fate != "counts" || !told.Accepted {
		t.Fatalf("after the extension: %+v", told)
	}
	late.get("/contests/sum").want(http.StatusOK, "Time left")

	decide("latecomer", "disqualification", "copied").want(http.StatusOK)
	decide("absent", "disqualification", "never came").want(http.StatusOK)
	late.sees("/board", "disqualified")
	s.act("close")
	s.act("judge")
	s.act("publish")
	late.get("/results/results.json").want(http.StatusOK, `"reason": "copied"`)
}

func TestARejudgeChangesNothingUntilItIsRun(t *testing.T) {
	s := newSite(t, eventFile("live: hidden", ""))
	right := s.contestant("adder")
	told := right.judged(adder)
	s.write("sum/data/secret/zero.ans", "1\n")
	s.act("preview").want(http.StatusOK, "wrong-answer on secret/zero", "were judged under other limits or levels")
	if !right.await(told).Accepted {
		t.Error("the preview changed the result")
	}
	s.act("rejudge").want(http.StatusOK, "1 live results changed").lacks("were judged under other")
	if right.await(told).Accepted {
		t.Error("the rejudge did not change the result")
	}
}

func TestAJudgeErrorIsTheOrganizersToReadAndToRetry(t *testing.T) {
	s := newSite(t, strings.Replace(eventFile("", ""), "sh {main}", "no-such-shell {main}", 1))
	right := s.contestant("adder")
	told := right.judged(adder)
	right.get("/submissions/"+told.ID).want(http.StatusOK, "not your fault").lacks("no-such-shell")
	right.get("/api/submissions/" + told.ID).lacks("no-such-shell")
	s.organizer.get("/organize").want(http.StatusOK, "no-such-shell")
	s.organizer.get("/metrics").want(http.StatusOK, "podium_judge_errors 1\n")
	s.write("contests.yaml", eventFile("", ""))
	s.act("retry")
	eventually(t, "the second try", func() bool { return right.await(told).Accepted })
}

func TestTheServerFollowsOtherCommandsAndTheOrganizersEditor(t *testing.T) {
	s := newSite(t, eventFile("", ""), map[string]string{"submissions/sum/by-hand/main.sh": adder})
	reader := s.contestant("reader")
	_, err := submission.Add(s.event().Contests[0], submission.Submission{Owner: "by-mail", At: time.Now()}, store.Tree{{Path: "main.sh", Data: []byte("exit 1")}})
	s.check(err)
	reader.seesRanking("[{1 by-hand} {2 by-mail}]")
	s.check(os.RemoveAll(filepath.Join(s.dir, "submissions", "sum", "by-hand")))
	reader.seesRanking("[{1 by-mail}]")

	if told := s.contestant("By-Mail").judged(guesser); told.Entry != "by-mail" {
		t.Errorf("there is a second entry, %s", told.Entry)
	}

	s.write("contests.yaml", "contests: {sum: {gaem: package}}")
	s.organizer.sees("/organize", "The last settings stay in force")
	if !reader.judged(adder).Accepted {
		t.Error("a mistake in contests.yaml stopped the judging")
	}
	s.write("contests.yaml", strings.Replace(eventFile("", ""), "Spring", "Summer", 1))
	reader.sees("/", "Summer contest")
}

func TestTeamsTakeTurnsAndARestartLosesNothing(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	eager, patient := s.contestant("eager"), s.contestant("patient")
	s.gate.Lock()
	all := []Report{eager.upload(adder)}
	eager.sees("/api/submissions/"+all[0].ID, `"judging"`)
	for range maxWaiting {
		all = append(all, eager.upload(adder))
	}
	eager.send("/contests/sum", "@main.sh", adder).want(http.StatusTooManyRequests, "20 uploads waiting")
	own := patient.upload(adder)
	patient.sees("/api/submissions/"+own.ID, `"judging"`)
	eager.get("/submissions/"+all[3].ID).want(http.StatusOK, "number 3 in the queue")

	s.stop()
	s.gate.Unlock()
	s.restart()
	for _, told := range all {
		if !eager.await(told).Accepted {
			t.Errorf("%s was lost", told.ID)
		}
	}
	patient.await(own)
	s.restart()
	patient.seesRanking("[{1 eager} {1 patient}]")
	var judgements int
	if s.check(s.db.sql.QueryRow("SELECT count(*) FROM judgements").Scan(&judgements)); judgements != len(all)+1 {
		t.Errorf("%d judgements of %d uploads", judgements, len(all)+1)
	}
}

func TestASpeedContestHasProvisionalTimesAndRerunsNoRival(t *testing.T) {
	s := newSite(t, eventFile("", "rank: speed"))
	quick, slow := s.contestant("z-quick"), s.contestant("slow")
	slow.judged("i=0; while [ $i -lt 300000 ]; do i=$((i+1)); done; " + adder)
	journal, err := os.ReadFile(filepath.Join(s.dir, "private", "rounds", "round-1", "journal"))
	s.check(err)
	if told := quick.judged(adder); told.Standing.Seconds <= 0 {
		t.Errorf("no provisional time in %+v", told.Standing)
	}
	quick.seesRanking("[{1 z-quick} {2 slow}]")
	quick.get("/board").want(http.StatusOK, "Times are provisional")
	if _, err := os.Stat(filepath.Join(s.dir, "private", "rounds", "round-1", "live", "yardstick", "sum.json")); err != nil {
		t.Errorf("the yardstick was not measured: %v", err)
	}
	after, err := os.ReadFile(filepath.Join(s.dir, "private", "rounds", "round-1", "journal"))
	if s.check(err); strings.Contains(string(after[len(journal):]), `"slow"`) {
		t.Error("an upload had a rival run again")
	}
}

func TestAThirdSetOfLevelsIsSecretAndApartFromTheHiddenOnes(t *testing.T) {
	contests := "contests: {hashi: {hidden: [{generate: {count: 1}}], live: [{generate: {count: 2}}]}}"
	s := newSite(t, contests)
	s.organizer.sees("/board", "secret levels")
	s.act("seal")
	drawn := map[string]bool{}
	for _, pattern := range []string{"levels/hashi/generated-*", "live/secret/levels/hashi/generated-*"} {
		files, _ := filepath.Glob(filepath.Join(s.dir, "private/rounds/round-1", pattern)) // the pattern is valid
		for _, file := range files {
			data, err := os.ReadFile(file)
			s.check(err)
			drawn[string(data)] = true
		}
	}
	if len(drawn) != 3 {
		t.Errorf("%d different levels were drawn, want 3", len(drawn))
	}

	for level := range drawn {
		s.write("levels/one.xy", level)
	}
	s.write("contests.yaml", "contests: {hashi: {hidden: [levels], live: [levels/one.xy]}}")
	s.organizer.sees("/organize", "uploads could probe it")
}
