package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/podium/podium/judge/internal/cluster/natstest"
)

// The rest of each of these guides needs a host name, a certificate or a backup disk.

func TestTheLiveContestsGuideStartsAServer(t *testing.T) {
	t.Parallel()
	before, rest, _ := strings.Cut(guideScript(t, "server.md"), "podium serve\n")
	addAccount, _, _ := strings.Cut(rest, "\n")
	dir := t.TempDir()
	runShell(t, dir, before)
	dir = filepath.Join(dir, "spring")
	site := serveIn(t, dir)
	wantMatches(t, runShell(t, dir, addAccount), `mapper`, regexp.QuoteMeta(site.url))
}

func TestTheWorkersGuideJudgesARound(t *testing.T) {
	t.Parallel()
	queue := natstest.Start(t)
	lines := strings.Split(strings.ReplaceAll(guideScript(t, "cluster.md"), "nats://127.0.0.1:4333", queue.URL()), "\n")
	dir := patientEvent(t, 1, 1, "")
	runShell(t, dir, lines[1]+"\ntrap 'kill $!; wait' EXIT\n"+lines[2])
	stored, err := os.ReadFile(filepath.Join(dir, "results", "round-1", "results.json"))
	must(t, err)
	wantMatches(t, string(stored), `"worker": "`)
}
