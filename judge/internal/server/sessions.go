package server

import (
	"database/sql"
	"errors"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// sessionLife counts from a session's last use.
	sessionLife = 30 * day
	// maxSessions bounds one account's sessions. A new one ends the oldest.
	maxSessions = 50

	// A link stays in mail, histories and logs, so it ends some time after its first use. That
	// leaves time for a second device, and for a person whose mail scanner opened it first.
	unusedLinkLife    = 180 * day
	usedLinkLife      = 30 * day
	organizerLinkLife = day
	// linkWarning is the time before its end from which the front page tells its owner.
	linkWarning = 7 * day
)

// useLink starts the time after which an account's link ends.
func (db *Database) useLink(account *Account) error {
	life := usedLinkLife
	if account.Organizer {
		life = organizerLinkLife
	}
	return db.exec("UPDATE accounts SET link_expires = ?1 WHERE id = ?2 AND link_expires > ?1", time.Now().Add(life).UnixMilli(), account.id)
}

// needsPassword says that an account's link is its owner's only way in, besides the token.
func (a *Account) needsPassword() bool { return a.passwordHash == "" && a.oidcSubject == "" }

func (db *Database) startSession(account *Account) (secret string, err error) {
	secret, hash := newSecret()
	now := time.Now()
	return secret, db.change(func(tx *sql.Tx) error {
		_, pruneErr := tx.Exec(`DELETE FROM sessions WHERE account = ?1 AND hash NOT IN
			(SELECT hash FROM sessions WHERE account = ?1 ORDER BY expires DESC LIMIT ?2)`, account.id, maxSessions-1)
		_, err := tx.Exec("INSERT INTO sessions VALUES (?, ?, ?)", hash, account.id, now.Add(sessionLife).UnixMilli())
		return errors.Join(pruneErr, err)
	})
}

type session struct {
	Account
	expires time.Time
}

var sessionQuery = strings.Replace(accountQuery, "SELECT ", "SELECT s.expires, ", 1) + "JOIN sessions s ON s.account = a.id WHERE s.hash = ? AND s.expires > ?"

// accountOfSession returns nil if the session has ended. It renews one that has not, once a day.
func (s *Server) accountOfSession(r *request, secret string) (*Account, error) {
	fields := func(s *session) []any { return append([]any{timeColumn{&s.expires}}, accountFields(&s.Account)...) }
	now, hash := time.Now(), hashSecret(secret)
	found, err := rows(s.db, fields, sessionQuery, hash, now.UnixMilli())
	if len(found) == 0 {
		return nil, err
	}
	// On a full disk it is renewed later.
	if found[0].expires.Sub(now) < sessionLife-day && s.db.exec("UPDATE sessions SET expires = ? WHERE hash = ?", now.Add(sessionLife).UnixMilli(), hash) == nil {
		s.setCookie(r, "session", secret, sessionLife)
	}
	return &found[0].Account, err
}
