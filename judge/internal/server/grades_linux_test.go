package server

import (
	"net/http"
	"testing"
)

func TestChecksShowOnAnUploadAndMarksOnTheOrganizersPage(t *testing.T) {
	checks := `checks: {style: {run: "echo 'main.sh:1: <b>long</b>'"}, answers: {run: "echo 'main.sh:1: forty-two'", secret: true}},
    grading: {points: {levels: 6, style: 1, design: 3}}`
	s := newSite(t, eventFile("", checks))
	student := s.contestant("adder")
	told := student.judged(adder)
	student.get("/submissions/"+told.ID).want(http.StatusOK, "style: 1 finding", "main.sh:1: &lt;b&gt;long").lacks("forty-two", "answers:")

	mark := func(part, value, why string) answer {
		return s.organizer.post("/organize/grades", "contest", "sum", "who", "adder", "part", part, "value", value, "why", why)
	}
	mark("design", "2", "").want(http.StatusConflict, "after the final judging")
	s.act("close")
	s.act("judge")
	s.organizer.get("/organize/grades").want(http.StatusOK, "design is not marked yet")
	mark("style", "1", "").want(http.StatusBadRequest, "needs its reason")
	mark("design", "2,5", "").want(http.StatusOK, "<td>8.5</td>")
	mark("style", "1", "a false alarm").want(http.StatusOK, "<td>9.5</td>", "style set to 1: a false alarm")
	student.get("/organize/grades").want(http.StatusForbidden)
	student.get("/submissions/" + told.ID).want(http.StatusOK).lacks("forty-two")
}
