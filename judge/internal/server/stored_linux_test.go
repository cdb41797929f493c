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

	"github.com/podium/podium/judge/internal/round"
)

// storedSite serves a folder of testdata. Those are never rewritten.
func storedSite(t *testing.T, folder, contests string) *site {
	t.Helper()
	s := unstartedSite(t, contests)
	s.check(errors.Join(s.db.Close(), os.RemoveAll(filepath.Join(s.dir, "private")), os.CopyFS(s.dir, os.DirFS(filepath.Join("testdata", folder)))))
	dump, err := os.ReadFile(filepath.Join(s.dir, "server.sql"))
	s.check(errors.Join(err, os.Mkdir(filepath.Join(s.dir, "private", "server"), 0o700)))
	old, err := sql.Open("sqlite", filepath.Join(s.dir, "private", "server", "server.db"))
	s.check(err)
	_, err = old.Exec(string(dump))
	s.check(errors.Join(err, old.Close()))
	s.db, err = OpenDatabase(s.event())
	s.check(err)
	s.start()
	return s
}

func TestWhatFormat2StoredIsServedWhole(t *testing.T) {
	s := storedSite(t, "format-2", eventFile("overall: icpc\nlive: hidden\nstart: "+inMinutes(-5), ""))
	program := s.visitor()
	program.header.Set("Authorization", "Bearer f5wwecqgbxusq7zivcizyjqexc")
	for id, fate := range map[string]string{"84fa6293933e": "superseded", "2eb174acaf57": "counts", "4dff26d0ac6a": "ignored"} {
		program.get("/api/submissions/"+id).want(http.StatusOK, `"fate":"`+fate+`"`, `"authors":["adder","partner"]`)
	}
	program.sees("/api/contests/round-1/scoreboard", `"total_time":"0:39:00.000"`)
	if account, err := s.db.account("partner"); err != nil || account.linkExpires.UnixMilli() != 1814239187682 {
		t.Errorf("the end of a link is lost: %+v (%v)", account, err)
	}
	stored, err := round.Load(s.event(), "round-1")
	s.check(err)
	if entry := stored.Contests[0].Entries[0]; entry.Submission.ID != "1bc9713b4e05" || entry.LastVersion().ID != "ee37b9e750b2" {
		t.Errorf("the entry is %+v", entry)
	}
}

func TestWhatFormat1StoredIsServedWhole(t *testing.T) {
	s := storedSite(t, "format-1", eventFile("", ""))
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
