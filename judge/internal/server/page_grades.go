package server

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/round"
)

type gradesView struct {
	Contest  string
	Contests []report.Link
	// Rows is empty until the contest is judged. Its first is the header.
	Rows                   [][]string
	Names, Parts, Warnings []string
	Marks                  []course.Mark
}

// grades returns those of a contest as the final judging left it, or nil before that.
func (s *Server) grades(r *request, contest string) (*course.Grades, error) {
	stored, err := round.Open(r.event, r.round)
	if err != nil || stored.Find(contest) == nil {
		return nil, err
	}
	return course.LoadGrades(r.event, stored, stored.Find(contest))
}

func gradesHref(contest string) string { return "/organize/grades?contest=" + url.QueryEscape(contest) }

func (s *Server) gradesPage(r *request) error {
	view := gradesView{Contest: cmp.Or(r.URL.Query().Get("contest"), r.tasks[0].Name)}
	t := r.task(view.Contest)
	if t == nil {
		return errNotFound
	}
	for _, other := range r.tasks {
		view.Contests = append(view.Contests, report.Link{Text: other.Name, Href: gradesHref(other.Name), Current: other == t})
	}
	grades, err := s.grades(r, t.Name)
	if err != nil {
		return err
	}
	if grades != nil {
		view.Rows, view.Marks, view.Warnings = grades.Overview(), grades.Marks(), slices.Concat(grades.Warnings, grades.Unfinished())
		for _, row := range grades.Rows {
			view.Names = append(view.Names, cmp.Or(row.Entry, row.Person.ID()))
		}
		view.Names = slices.Compact(view.Names)
		for _, part := range t.Parts() {
			if t.Marked(part.Name) { // these come first, as the usual choice
				view.Parts = slices.Insert(view.Parts, 0, part.Name)
			} else {
				view.Parts = append(view.Parts, part.Name)
			}
		}
		view.Parts = append(view.Parts, config.TotalMark, config.LateMark, config.ExcusedMark)
	}
	return s.showStaff(r, "grades", view)
}

func (s *Server) mark(r *request) error {
	form := r.PostForm
	grades, err := s.grades(r, form.Get("contest"))
	if err != nil {
		return err
	} else if grades == nil {
		return refuse(http.StatusConflict, "Marks are given after the final judging.")
	}
	mark, err := grades.NewMark(form.Get("who"), form.Get("part"), form.Get("value"), form.Get("why"))
	if err != nil {
		return refuse(http.StatusBadRequest, "Nothing was marked: %v.", err)
	}
	if err := grades.AddMarks(r.Context(), mark); err != nil {
		return err
	}
	if err := s.db.Log(r.account.Name, human.SafeLine("Marked "+mark.Who()+" in "+grades.Name+": "+mark.String())); err != nil {
		return err
	}
	s.hub.notify(topicStaff)
	return r.redirect(gradesHref(grades.Name) + "&done=done")
}
