package server

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/internal/submission"
)

func zipOf(tb testing.TB, name, content string) string {
	tb.Helper()
	var archive bytes.Buffer
	if err := writeZip(&archive, store.Tree{{Path: name, Data: []byte(content)}}); err != nil {
		tb.Fatal(err)
	}
	return archive.String()
}

func TestFilesAFolderAnArchiveAndPastedSourceGiveTheSameEntry(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	team := s.contestant("adder")
	source := "# two lines\n" + adder
	for _, form := range [][]string{
		{"@main.sh", source, "filename", "", "source", ""},
		{"@work/main.sh", source, "@work/.git/HEAD", "ref"},
		{"@entry.zip", zipOf(t, "work/main.sh", source)},
		{"@outer.zip", zipOf(t, "inner.zip", zipOf(t, "main.sh", source))},
		{"@", "", "filename", "main.sh", "source", strings.ReplaceAll(source, "\n", "\r\n")},
	} {
		page := team.send("/contests/sum", form...).want(http.StatusOK, "This version counts.")
		if got := unpacked(team.get(page.Request.URL.Path + "/source.zip").body); got != "main.sh"+source {
			t.Errorf("%q became %q", form[0], got)
		}
	}
}

func TestABadUploadIsRefusedWithItsCauseAndLeavesNothing(t *testing.T) {
	s := newSite(t, eventFile("max-upload: 1 MB", ""))
	team, large := s.contestant("adder"), strings.Repeat("#", 1<<20+1)
	for cause, form := range map[string][]string{
		"There is no file":         {"@", ""},
		"needs a file name":        {"filename", "", "source", adder},
		"leads outside":            {"@../main.sh", adder},
		"twice":                    {"@main.sh", adder, "@MAIN.sh", adder},
		"damaged":                  {"@entry.zip", "no zip"},
		"past the limit of 1 MiB.": {"@main.sh", large},
		"unpacked, it is past the limit of 1 MiB": {"@entry.zip", zipOf(t, "main.sh", large)},
	} {
		if got := team.send("/contests/sum", form...); got.StatusCode/100 != 4 || !strings.Contains(got.body, cause) {
			t.Errorf("want %q, got %d: %s", cause, got.StatusCode, got.body)
		}
	}
	team.send("/contests/summ", "@main.sh", adder).want(http.StatusNotFound, "did you mean")
	team.post("/api/submissions", "problem", "sum").want(http.StatusUnsupportedMediaType)
	contentType, body := multipartOf("@main.sh", adder)
	team.do(team.request(http.MethodPost, "/contests/sum", contentType, io.LimitReader(body, int64(body.Len()-10)))).want(http.StatusBadRequest, "broke off")

	team.get("/contests/sum").want(http.StatusOK, "There are none yet")
	if left, err := os.ReadDir(filepath.Join(s.dir, "private", "server", "incoming")); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestATeamsVersionsAndTrialsAreLimitedApartForADay(t *testing.T) {
	s := newSite(t, eventFile("max-daily-uploads: 2", ""))
	team := s.contestant("eager")
	yesterday := submission.Submission{Owner: "eager", At: time.Now().Add(-25 * time.Hour), Authors: []string{"eager"}, People: []string{""}}
	_, err := submission.Add(s.event().Contests[0], yesterday, store.Tree{{Path: "main.sh", Data: []byte(adder)}})
	s.check(err)
	team.sees("/contests/sum", "Version 1")
	var sending sync.WaitGroup
	var taken atomic.Int64
	for range 6 {
		sending.Go(func() {
			if team.send("/api/submissions", "problem", "sum", "@main.sh", adder, "try", "true").StatusCode == http.StatusCreated {
				taken.Add(1)
			}
		})
	}
	if sending.Wait(); taken.Load() != 2 {
		t.Errorf("%d trials were taken at once", taken.Load())
	}
	team.send("/contests/sum", "@main.sh", adder, "try", "true").want(http.StatusTooManyRequests, "2 trials in 24 hours", "taken in 2")
	team.upload(adder)
	team.upload(adder)
	s.restart()
	// This is no form, so it is refused before it is read.
	team.post("/contests/sum").want(http.StatusTooManyRequests, "2 versions in 24 hours")
	s.contestant("other").upload(adder)
	s.write("contests.yaml", eventFile("", ""))
	team.sees("/contests/sum", "<dd>1,000</dd>")
	team.upload(adder)
}

func TestAnUploadCountsFromItsLastByte(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	team := s.contestant("slow-line")
	contentType, body := multipartOf("problem", "sum", "@main.sh", adder)
	var lastByte time.Time
	pause := readerFunc(func([]byte) (int, error) {
		time.Sleep(100 * time.Millisecond)
		lastByte = time.Now().Truncate(time.Millisecond)
		return 0, io.EOF
	})
	var told Report
	team.do(team.request(http.MethodPost, "/api/submissions", contentType, io.MultiReader(io.LimitReader(body, int64(body.Len()-80)), pause, body))).decode(&told)
	if told.Time.Before(lastByte) || told.Time.After(time.Now()) {
		t.Errorf("its last byte came at %v, and it counts from %v", lastByte, told.Time)
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(into []byte) (int, error) { return f(into) }
