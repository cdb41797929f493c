package server

import (
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/podium/podium/judge/internal/human"
)

// A message is a team's question with its answer, or an announcement: an answer to no question.
type message struct {
	ID int64
	// Contest is empty for a message about the whole round.
	Contest, Team    string
	Question, Answer string
	Asked, Answered  time.Time
	// Public says that every team reads it. Who asked stays unknown to them.
	Public bool

	teamID int64
}

func messageFields(m *message) []any {
	return []any{&m.ID, &m.Contest, &m.teamID, &m.Team, &m.Question, timeColumn{&m.Asked}, &m.Answer, timeColumn{&m.Answered}, &m.Public}
}

const messageQuery = `SELECT m.id, m.contest, coalesce(t.id, 0), coalesce(t.name, ''), m.question, m.asked, m.answer, m.answered, m.public
	FROM messages m LEFT JOIN teams t ON t.id = m.team `

// messages lists those that an account may read, the newest first.
func (db *Database) messages(round string, reader *Account) ([]message, error) {
	found, err := rows(db, messageFields, messageQuery+"WHERE m.round = ? AND (? OR m.public OR m.team = ?) ORDER BY max(m.asked, m.answered) DESC, m.id DESC",
		round, reader.Organizer, reader.teamID)
	for i, m := range found {
		if !reader.Organizer && m.teamID != reader.teamID {
			found[i].Team = ""
		}
	}
	return found, err
}

func cleanMessage(text string) (string, error) {
	text = strings.TrimSpace(human.SafeText(strings.ToValidUTF8(text, "\uFFFD")))
	if length := utf8.RuneCountInString(text); length == 0 {
		return "", refuse(http.StatusBadRequest, "The text is empty. Write something first.")
	} else if length > maxMessage {
		return "", refuse(http.StatusRequestEntityTooLarge, "The text has %d characters, and the limit is %d. Shorten it.", length, maxMessage)
	}
	return text, nil
}

func (db *Database) ask(round, contest string, asker *Account, question string) error {
	added, err := db.sql.Exec(`INSERT INTO messages SELECT NULL, ?1, ?2, ?3, ?4, ?5, '', 0, 0
		WHERE (SELECT count(*) FROM messages WHERE round = ?1 AND team = ?3 AND answered = 0) < ?6`,
		round, contest, asker.teamID, question, time.Now().UnixMilli(), maxOpenQuestions)
	if err != nil {
		return err
	}
	if count, err := added.RowsAffected(); err != nil || count > 0 {
		return err
	}
	return refuse(http.StatusTooManyRequests, "Your team has %d open questions, which is the limit. Wait for an answer.", maxOpenQuestions)
}

// answer returns the message as it is then.
func (db *Database) answer(round, id, answer string, public bool) (message, error) {
	err := db.exec("UPDATE messages SET answer = ?, answered = ?, public = ? WHERE round = ? AND id = ? AND team NOT NULL",
		answer, time.Now().UnixMilli(), public, round, id)
	if err != nil {
		return message{}, err
	}
	found, err := rows(db, messageFields, messageQuery+"WHERE m.round = ? AND m.id = ? AND m.team NOT NULL", round, id)
	if err != nil {
		return message{}, err
	} else if len(found) == 0 {
		return message{}, refuse(http.StatusNotFound, "There is no such question.")
	}
	return found[0], nil
}

func (db *Database) announce(round, contest, text string) error {
	return db.exec("INSERT INTO messages VALUES (NULL, ?, ?, NULL, '', 0, ?, ?, 1)", round, contest, text, time.Now().UnixMilli())
}

// An act is something that an organizer did.
type act struct {
	At        time.Time
	Who, What string
}

// Log records an organizer's act.
func (db *Database) Log(who, what string) error {
	return db.exec("INSERT INTO audit (at, who, what) VALUES (?, ?, ?)", time.Now().UnixMilli(), who, what)
}

// acts lists the log, the newest first.
func (db *Database) acts() ([]act, error) {
	return rows(db, func(a *act) []any { return []any{timeColumn{&a.At}, &a.Who, &a.What} }, "SELECT at, who, what FROM audit ORDER BY id DESC")
}
