package server

import (
	"net/http"
	"testing"
)

func TestAFailedCaseWithFullFeedbackIsShownThroughItsStandIns(t *testing.T) {
	s := unstartedSite(t, eventFile("live: hidden", ""))
	for name, content := range map[string]string{
		"problem.yaml": "problem_format_version: 2025-09", "data/secret/" + hiddenName + ".yaml": "{full_feedback: true, hint: Add them.}",
		"data/secret/" + hiddenName + ".out": "a large sum", "data/sample/1.ans.statement": "a small sum", "data/sample/1.ans": "SPOILER",
	} {
		s.write("sum/"+name, content)
	}
	s.start()
	lucky := s.contestant("a-guesser")
	lucky.get("/contests/sum").want(http.StatusOK, "a small sum").lacks("SPOILER")
	page := "/submissions/" + lucky.judged(guesser).ID
	lucky.get(page).want(http.StatusOK, "/runs/2").lacks("SPOILER", "73310918", "/runs/3")
	lucky.get(page+"/runs/1").want(http.StatusOK, "a small sum").lacks("SPOILER")
	s.organizer.get(page+"/runs/1").want(http.StatusOK, "SPOILER")
	lucky.get(page+"/runs/2").want(http.StatusOK, hiddenInput, "a large sum", "Hint: Add them.", "?file=case.in").lacks("73310918", "level.case")
	lucky.get(page+"/runs/2?file=case.ans").want(http.StatusOK, "a large sum")
	lucky.get(page + "/runs/3").want(http.StatusNotFound)
	lucky.get("/submissions/" + lucky.judged(adder).ID + "/runs/2?file=case.in").want(http.StatusNotFound)
}

func TestAHiddenCaseShowsItsHintOnlyAfterAFailure(t *testing.T) {
	s := unstartedSite(t, eventFile("live: hidden", ""))
	s.write("sum/data/secret/"+hiddenName+".hint", "Add them.")
	s.start()
	lucky := s.contestant("a-guesser")
	page := "/submissions/" + lucky.judged(guesser).ID
	lucky.get(page).want(http.StatusOK, "Hint: Add them.").lacks(hiddenInput, "/runs/2")
	lucky.get(page + "/runs/2").want(http.StatusNotFound)
	lucky.get("/submissions/" + lucky.judged(adder).ID).want(http.StatusOK).lacks("Add them.")
}
