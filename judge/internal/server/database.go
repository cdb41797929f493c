package server

import (
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
)

// migrations[n] takes the database from version n to version n+1. A released one never changes.
// Times are Unix milliseconds, and "folded" is a name after [disk.Fold].
var migrations = []string{`
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE teams (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, invitation_hash BLOB UNIQUE);
CREATE TABLE accounts (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, organizer INTEGER NOT NULL,
	team INTEGER NOT NULL REFERENCES teams,
	full_name TEXT NOT NULL, mail TEXT NOT NULL, person TEXT NOT NULL, login TEXT NOT NULL,
	token_hash BLOB UNIQUE, link_hash BLOB UNIQUE, password_hash TEXT, oidc_subject TEXT UNIQUE);
CREATE INDEX accounts_by_team ON accounts (team);
CREATE TABLE sessions (
	hash BLOB PRIMARY KEY, account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE, expires INTEGER NOT NULL);
CREATE INDEX sessions_by_account ON sessions (account);
CREATE TABLE messages (
	id INTEGER PRIMARY KEY AUTOINCREMENT, round TEXT NOT NULL, contest TEXT NOT NULL,
	team INTEGER REFERENCES teams, question TEXT NOT NULL, asked INTEGER NOT NULL,
	answer TEXT NOT NULL, answered INTEGER NOT NULL, public INTEGER NOT NULL);
CREATE TABLE audit (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL);
CREATE TABLE trials (
	id TEXT PRIMARY KEY, round TEXT NOT NULL, contest TEXT NOT NULL, team INTEGER NOT NULL REFERENCES teams,
	at INTEGER NOT NULL, tree TEXT NOT NULL, file TEXT NOT NULL);
CREATE TABLE judgements (
	id INTEGER PRIMARY KEY AUTOINCREMENT, round TEXT NOT NULL, upload TEXT NOT NULL,
	started INTEGER NOT NULL, ended INTEGER NOT NULL, result TEXT NOT NULL);
CREATE INDEX judgements_by_upload ON judgements (round, upload);
`, `
ALTER TABLE accounts ADD COLUMN link_expires INTEGER NOT NULL DEFAULT 0;
UPDATE accounts SET link_expires = 1000 * unixepoch('now', '+180 days');
`}

// A Database holds what only the server knows: accounts, teams, messages and the
// log of the organizers' acts. Several processes may have it open.
type Database struct {
	sql   *sql.DB
	event *config.Event
	// statements maps a query to its *sql.Stmt, since each request looks up its session.
	statements sync.Map
}

func databasePath(event *config.Event) string { return event.Private("server", "server.db") }

// OpenDatabase opens an event's database, and makes or upgrades it where needed.
func OpenDatabase(event *config.Event) (*Database, error) {
	path, err := filepath.Abs(databasePath(event))
	if err := errors.Join(err, event.MakePrivate(), os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return nil, err
	}
	source := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(20000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)",
	}
	pool, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	const connections = 8
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	db := &Database{sql: pool, event: event}
	if err := db.migrate(path); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", path, err), pool.Close())
	}
	return db, nil
}

// Close closes the database.
func (db *Database) Close() error { return db.sql.Close() }

func (db *Database) migrate(path string) error {
	return db.change(func(tx *sql.Tx) error {
		var version int
		if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil || version == len(migrations) {
			return err
		}
		if version > len(migrations) {
			return disk.CheckFormat(path, version, len(migrations))
		}
		_, err := tx.Exec(strings.Join(migrations[version:], "") + fmt.Sprint("PRAGMA user_version = ", len(migrations)))
		return err
	})
}

// change makes all of its changes, or none.
func (db *Database) change(do func(*sql.Tx) error) error {
	tx, err := db.sql.Begin()
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback() // the first error is the one to tell
		return err
	}
	return tx.Commit()
}

func (db *Database) exec(query string, args ...any) error {
	_, err := db.sql.Exec(query, args...)
	return err
}

// rows returns a value for each row of a query. fields lists where the columns go.
func rows[T any](db *Database, fields func(*T) []any, query string, args ...any) ([]T, error) {
	statement, prepared := db.statements.Load(query)
	if !prepared {
		made, err := db.sql.Prepare(query)
		if err != nil {
			return nil, err
		}
		statement, _ = db.statements.LoadOrStore(query, made) // a spare one ends with the database
	}
	found, err := statement.(*sql.Stmt).Query(args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = found.Close() }()
	var values []T
	for found.Next() {
		var value T
		if err := found.Scan(fields(&value)...); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, found.Err()
}

// A timeColumn scans Unix milliseconds, where 0 is no time.
type timeColumn struct{ to *time.Time }

func (c timeColumn) Scan(value any) error {
	if millis, _ := value.(int64); millis != 0 {
		*c.to = time.UnixMilli(millis)
	}
	return nil
}

// setting leaves the value as it is if none is stored.
func (db *Database) setting(key string, value any) error {
	var data []byte
	err := db.sql.QueryRow("SELECT value FROM settings WHERE key = ?", key).Scan(&data)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func (db *Database) setSetting(key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return db.exec("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, string(data))
}

// newSecret returns 130 random bits as text, and the hash to store.
func newSecret() (secret string, hash []byte) {
	secret = strings.ToLower(rand.Text())
	return secret, hashSecret(secret)
}

// hashSecret needs no salt and no slowness, since a random secret cannot be guessed.
func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
