package server

import (
	"fmt"
	"slices"
)

// visibleMessages leaves out those about a contest that has not started.
func (s *Server) visibleMessages(r *request) ([]message, error) {
	messages, err := s.db.messages(r.round, r.account)
	return slices.DeleteFunc(messages, func(m message) bool {
		_, err := r.contest(m.Contest)
		return m.Contest != "" && err != nil && !r.organizer()
	}), err
}

func (s *Server) messagesPage(r *request) error {
	messages, err := s.visibleMessages(r)
	if err != nil {
		return err
	}
	return s.show(r, page{Template: "messages", Title: "Messages", Section: "messages", Topic: topicStaff, Body: struct {
		Messages []message
		Longest  int
	}{messages, maxMessage}})
}

// messageForm reads a message's text, and the contest that it is about.
func messageForm(r *request) (contest, text string, err error) {
	if name := r.PostForm.Get("contest"); name != "" {
		about, err := r.contest(name)
		if err != nil {
			return "", "", err
		}
		contest = about.Name
	}
	text, err = cleanMessage(r.PostForm.Get("text"))
	return contest, text, err
}

func (s *Server) ask(r *request) error {
	contest, text, err := messageForm(r)
	if err == nil {
		err = s.db.ask(r.round, contest, r.account, text)
	}
	if err != nil {
		return err
	}
	s.hub.notify(topicStaff, teamTopic(r.account.Team))
	return r.redirect("/messages?done=asked")
}

func (s *Server) answer(r *request) error {
	_, text, err := messageForm(r)
	if err != nil {
		return err
	}
	m, err := s.db.answer(r.round, r.PathValue("id"), text, r.PostForm.Has("public"))
	if err != nil {
		return err
	}
	topic, audience := teamTopic(m.Team), "for that team"
	if m.Public {
		topic, audience = topicRound, "for everyone"
	}
	s.hub.notify(topic)
	return s.acted(r, "/messages", fmt.Sprintf("Answered question %d of %s, %s: %s", m.ID, m.Team, audience, text))
}

func (s *Server) announce(r *request) error {
	contest, text, err := messageForm(r)
	if err == nil {
		err = s.db.announce(r.round, contest, text)
	}
	if err != nil {
		return err
	}
	s.hub.notify(topicRound)
	return s.acted(r, "/messages", "Announced: "+text)
}
