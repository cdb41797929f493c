package server

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

// byMail takes a right version in as another command does.
func (s *site) byMail(owner string) upload {
	s.Helper()
	version := submission.Submission{Owner: owner, At: time.Now().Add(-time.Hour)}
	version, err := submission.Add(s.event().Contests[0], version, store.Tree{{Path: "main.sh", Data: []byte(adder)}})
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
	s.byMail("mailed")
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

func TestWhatACommandWritesReachesTheSiteOnlyOnceTheRoundIsPublishedThere(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	lucky := s.contestant("guesser")
	lucky.judged(guesser)
	run := func(want string) {
		t.Helper()
		event := s.event()
		_, err := engine.Run(t.Context(), event, engine.Options{Contests: event.Contests, Executor: s.executor, Meter: human.Silent})
		s.check(err)
		s.check(publish.Round(t.Context(), event, event.Round, publish.Options{Meter: human.Silent}))
		if said, err := WhatTheSiteShows(event, event.Round); err != nil || !strings.Contains(said, want) {
			t.Errorf("the command says %q (%v)", said, err)
		}
	}
	run("does not show")
	s.organizer.get("/organize").want(http.StatusOK, "Contestants see none of it")
	s.restart()
	lucky.sees("/board", "1/1").lacks("1/3")
	lucky.get("/results/results.json").want(http.StatusNotFound)
	s.act("close")
	s.act("judge")
	s.act("publish").lacks("Contestants see none of it")
	s.byMail("mailed")
	run("now shows")
	lucky.sees("/board", "3/3").want(http.StatusOK, "published results")
}

func TestAChosenNameOwnsNothingThatTheOrganizerFiles(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	team := s.contestant("student")
	team.post("/team/name", "name", "reference").want(http.StatusOK)
	model := "/submissions/" + s.byMail("reference").ID
	s.organizer.sees("/organize", "A team has chosen the name reference")
	team.get(model + "/source").want(http.StatusNotFound)
	team.get("/contests/sum").want(http.StatusOK, "There are none yet")
	team.send("/contests/sum", "@main.sh", guesser).want(http.StatusConflict, "another name")
	team.post("/team/name", "name", "Rockets").want(http.StatusOK)
	team.judged(guesser)

	mailed := "/submissions/" + s.byMail("Rockets").ID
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

func TestAnEntrysAuthorsAreItsTeamsMembersAndItsVersionsStay(t *testing.T) {
	s := newSite(t, eventFile("overall: icpc\nlive: hidden\nstart: "+inMinutes(-5), "max-team: 3"))
	first := s.contestant("first")
	told := first.judged(guesser)
	authors := func(want string) {
		t.Helper()
		eventually(t, "the authors "+want, func() bool { return strings.Join(first.await(told).Standing.Authors, " ") == want })
	}
	move := func(name, team string) answer {
		return s.organizer.post("/organize/people/team", "name", name, "team", team)
	}
	s.contestant("joiner").post("/join/" + first.post("/team/invitation").between("/join/", `"`)).want(http.StatusOK)
	authors("first joiner")
	move("joiner", "elsewhere").want(http.StatusOK)
	authors("first")
	_, err := s.db.Add(Account{Name: "added", Team: "first"})
	s.check(err)
	authors("first added")
	move("joiner", "first").want(http.StatusOK)
	s.contestant("loner").judged(adder)
	move("loner", "first").want(http.StatusConflict, "is full")
	move("loner", "elsewhere").want(http.StatusOK, "Nobody is left")
	first.sees("/board/sum", "first, joiner, added")

	s.act("close")
	s.act("judge")
	move("added", "elsewhere").want(http.StatusOK)
	s.organizer.post("/organize/publish").want(http.StatusConflict, "Judge the round again")
	s.restart()
	authors("first joiner")
	s.act("judge")
	s.act("publish")
	published := strings.Join(strings.Fields(first.get("/results/results.json").body), "")
	for _, want := range []string{`"authors":["first","joiner"]`, `"authors":["loner"]`, `"rejected":1`} {
		if !strings.Contains(published, want) {
			t.Errorf("the results lack %s: %s", want, published)
		}
	}
	first.get("/contests/sum").want(http.StatusOK, told.ID).lacks("Version 2")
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

func TestUnderICPCTheFirstAcceptedVersionCountsEverywhere(t *testing.T) {
	s := newSite(t, eventFile("overall: icpc\nlive: hidden\nstart: "+inMinutes(-5), ""))
	team := s.contestant("adder")
	s.act("seal")
	early, right, wrong := team.judged("exit 1"), team.judged(adder), team.judged(guesser)
	if got := team.await(early).Fate + " " + team.await(right).Fate + " " + wrong.Fate; got != "superseded counts ignored" {
		t.Errorf("the fates are %s", got)
	}
	team.get("/submissions/"+right.ID).want(http.StatusOK, "This version solves the task.")
	team.get("/submissions/"+wrong.ID).want(http.StatusOK, "Version 2 solves the task.")
	team.get("/").want(http.StatusOK, right.ID).lacks(wrong.ID)
	team.sees("/board/sum/adder", "wrong-answer, 1 of 3")
	s.gate.Lock()
	team.upload("exit 2")
	team.sees("/board/sum/adder", "pending")
	team.get("/board/sum").want(http.StatusOK, "3/3").lacks("1/3", "pending")
	s.gate.Unlock()
	for _, step := range []string{"close", "judge", "publish", "reveal"} {
		s.act(step)
		team.sees("/board/sum", "3/3")
		team.sees("/board", " min &#43;1")
	}
}

func TestUnderICPCTheAPIsJudgementsAddUpToItsFinalScoreboard(t *testing.T) {
	const base = "/api/contests/round-1/"
	s := newSite(t, eventFile("overall: icpc\nstart: "+inMinutes(-5), ""))
	team := s.contestant("adder")
	// All three are right on the public level.
	ids := []string{team.judged(guesser).ID, team.judged(adder).ID, team.judged(guesser).ID}
	verdicts := func() (all string) {
		for _, id := range ids {
			all += team.sees(base+"judgements?submission_id="+id, id).between(`"judgement_type_id":"`, `"`) + " "
		}
		return all
	}
	s.act("close")
	s.act("judge")
	if got := verdicts(); got != "AC AC AC " {
		t.Errorf("before the thaw the verdicts are %s", got)
	}
	s.act("thaw")
	team.sees(base+"scoreboard", `"num_judged":2`)
	if got := verdicts(); got != "WA AC WA " {
		t.Errorf("after the thaw the verdicts are %s", got)
	}
	if team.await(Report{ID: ids[1]}).Fate != "counts" {
		t.Error("the version that the final judging accepted does not count")
	}
}

func TestUnderICPCARejectedVersionIsNotAcceptedWhenItsLevelIsRenamed(t *testing.T) {
	s := newSite(t, eventFile("overall: icpc\nlive: hidden\nstart: "+inMinutes(-5), ""))
	team := s.contestant("guesser")
	wrong := team.judged(guesser)
	secret := filepath.Join(s.dir, "sum", "data", "secret")
	s.check(errors.Join(os.Mkdir(secret+"-new", 0o700), os.Rename(secret, filepath.Join(secret+"-new", "moved")), os.Rename(secret+"-new", secret)))
	team.sees("/submissions/"+wrong.ID, "judged on earlier levels").lacks("solves the task")
	team.sees("/api/contests/round-1/scoreboard", `"num_pending":1`).want(http.StatusOK, `"num_solved":0`)
	team.get("/api/contests/round-1/judgements").lacks(wrong.ID)
	if fate := team.judged(adder).Fate; fate != "counts" {
		t.Errorf("the right version's fate is %s", fate)
	}
}

func TestUnderICPCAFixTakesItsVersionsPlaceOnTheLiveBoardToo(t *testing.T) {
	const scoreboard, atFirstTry = "/api/contests/round-1/scoreboard", `"num_judged":1,"num_pending":0,"problem_id":"sum","solved":true`
	s := newSite(t, eventFile("overall: icpc\nlive: hidden\nstart: "+inMinutes(-5), ""))
	team := s.contestant("adder")
	broken := team.judged(guesser)
	fillFolder := func() {
		s.check(submission.WithLedger(s.event().Contests[0], func(l *submission.Ledger) error { return l.Sync(human.Silent) }))
	}
	fillFolder()
	s.write("submissions/sum/adder/main.sh", adder)
	team.sees(scoreboard, `"solved":true`).want(http.StatusOK, atFirstTry)
	if fate := team.await(broken).Fate; fate != "superseded" {
		t.Errorf("the fixed version's fate is %s", fate)
	}
	team.judged("exit 1")
	fillFolder()
	s.restart()
	team.sees(scoreboard, atFirstTry)
	for _, step := range []string{"close", "judge", "thaw"} {
		s.act(step)
	}
	team.sees(scoreboard, `"finalized":"2`).want(http.StatusOK, atFirstTry)
}

func TestWhoJoinsAfterAContestsDeadlineIsNoAuthorThere(t *testing.T) {
	s := newSite(t, eventFile("", "deadline: "+inMinutes(-5))+"  later: {game: package, path: sum, limits: {time: 20s}}\n")
	first := s.contestant("first")
	version := submission.Submission{Owner: "first", At: time.Now().Add(-time.Hour), Authors: []string{"first"}, People: []string{""}}
	for _, contest := range s.event().Contests {
		_, err := submission.Add(contest, version, store.Tree{{Path: "main.sh", Data: []byte(adder)}})
		s.check(err)
	}
	s.contestant("joiner").post("/join/" + first.post("/team/invitation").between("/join/", `"`)).want(http.StatusOK)
	for _, contest := range s.event().Contests {
		ledger, err := submission.OpenLedger(contest)
		s.check(err)
		if got, want := strings.Join(ledger.All[0].Authors, " "), map[string]string{"sum": "first", "later": "first joiner"}[contest.Name]; got != want {
			t.Errorf("the authors in %s are %s, want %s", contest.Name, got, want)
		}
	}
}
