package server

import (
	"database/sql"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// The folder testdata/format-1 is never rewritten.
func TestWhatFormat1StoredIsServedWhole(t *testing.T) {
	s := unstartedSite(t, eventFile("", ""))
	s.check(errors.Join(s.db.Close(), os.RemoveAll(filepath.Join(s.dir, "private")), os.CopyFS(s.dir, os.DirFS("testdata/format-1"))))
	dump, err := os.ReadFile(filepath.Join(s.dir, "server.sql"))
	s.check(errors.Join(err, os.Mkdir(filepath.Join(s.dir, "private", "server"), 0o700)))
	old, err := sql.Open("sqlite", filepath.Join(s.dir, "private", "server", "server.db"))
	s.check(err)
	_, err = old.Exec(string(dump))
	s.check(errors.Join(err, old.Close()))
	s.db, err = OpenDatabase(s.event())
	s.check(err)
	s.start()

	program, person := s.visitor(), s.visitor()
	program.header.Set("Authorization", "Bearer jdgcfcj4lbjf4tt5atpkikoflh")
	program.get("/api/submissions/6f272720a35e").want(http.StatusOK, `"fate":"counts"`, `"accepted":true`, `"seconds":0.007332`)
	person.post("/signin", "name", "adder", "password", "long enough").want(http.StatusOK)
	person.get("/contests/sum").want(http.StatusOK, "Version 1", "Trial 1", "The round is closed")
	person.get("/submissions/6f272720a35e").want(http.StatusOK, "ok, 1 of 1 solved")
	person.get("/messages").want(http.StatusOK, "May they be negative?", "They may not.")
	if account, err := s.db.account("adder"); err != nil || time.Until(account.linkExpires) < usedLinkLife {
		t.Errorf("the upgrade has ended a link: %+v (%v)", account, err)
	}
	if acts, err := s.db.acts(); err != nil || len(acts) != 4 || s.event().Contests[0].Override("copier").Disqualified != "copied" {
		t.Errorf("the log is %v (%v), or a decision is lost", acts, err)
	}

	s.check(s.db.exec("PRAGMA user_version = 99"))
	if _, err := OpenDatabase(s.event()); err == nil || !strings.Contains(err.Error(), "install a newer one") {
		t.Errorf("a newer database gives %v", err)
	}
}
