package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/server"
	"github.com/podium/podium/judge/internal/store"
)

const shellAdder = "read a b; echo $((a + b))\n"

// sumEvent has the contest sum, whose cases ask for the sum of two numbers. All of them count on the live board.
func sumEvent(tb testing.TB, cases int, keys string) (dir string) {
	files := map[string]string{
		"contests.yaml": "timezone: UTC\nlive: hidden\nlanguages: {sh: {extensions: [.sh], run: 'sh {main}'}}\n" +
			"contests:\n  sum: {game: package, path: sum, limits: {time: 20s}, " + keys + "}\n",
		"sum/problem.yaml": "name: Sum\n", "adder.sh": shellAdder, "guesser.sh": "echo 1\n",
	}
	for i := range cases {
		name := fmt.Sprint("sum/data/secret/", i)
		if i == 0 {
			name = "sum/data/sample/0"
		}
		files[name+".in"], files[name+".ans"] = fmt.Sprintln(i, 1), fmt.Sprintln(i+1)
	}
	dir = tb.TempDir()
	writeFiles(tb, dir, files)
	return dir
}

// A served is `podium serve` as a process of its own.
type served struct {
	*exec.Cmd
	tb            testing.TB
	dir, url, log string
	ended         chan struct{}
}

func serveIn(tb testing.TB, dir string, args ...string) *served {
	tb.Helper()
	return startServing(tb, podium(dir, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...))
}

func startServing(tb testing.TB, command *exec.Cmd) *served {
	tb.Helper()
	s := &served{Cmd: command, tb: tb, dir: command.Dir, log: filepath.Join(tb.TempDir(), "log"), ended: make(chan struct{})}
	log, err := os.Create(s.log)
	must(tb, err)
	s.Stdout, s.Stderr, s.Env = log, log, append(s.Environ(), "PODIUM_LOCKS="+tb.TempDir())
	must(tb, errors.Join(s.Start(), log.Close()))
	go func() {
		_ = s.Wait() // the tests read its ProcessState
		close(s.ended)
	}()
	tb.Cleanup(func() {
		if s.stop(os.Kill); tb.Failed() {
			tb.Logf("the server said:\n%s", s.said())
		}
	})
	eventually(tb, "the server's start", func() bool {
		select {
		case <-s.ended:
			if strings.Contains(s.said(), "sandbox") || strings.HasPrefix(s.said(), "unshare:") || strings.HasPrefix(s.said(), "mount:") {
				tb.Skip("needs a sandbox and namespaces: ", s.said())
			}
			tb.Fatal("the server ended")
		default:
		}
		found := regexp.MustCompile(`Serving on (\S+)\n`).FindStringSubmatch(s.said())
		if found != nil {
			s.url = found[1]
		}
		return found != nil
	})
	return s
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (s *served) said() string {
	data, _ := os.ReadFile(s.log) // an empty text fails the test that asks
	return string(data)
}

func (s *served) stop(signal os.Signal) {
	_ = s.Process.Signal(signal) // it may have ended
	<-s.ended
}

// runIn returns all that a command in an event prints, and fails unless it has the status.
func runIn(tb testing.TB, dir string, status int, env []string, args ...string) string {
	tb.Helper()
	command := podium(dir, args...)
	command.Env = append(append(command.Environ(), "PODIUM_LOCKS="+tb.TempDir()), env...)
	out, _ := command.CombinedOutput() // the status tells
	if command.ProcessState.ExitCode() != status {
		tb.Fatalf("podium %s: exit status %d, want %d\n%s", args, command.ProcessState.ExitCode(), status, out)
	}
	return string(out)
}

func addAccount(tb testing.TB, dir string, args ...string) (made server.Credentials) {
	tb.Helper()
	must(tb, json.Unmarshal([]byte(runIn(tb, dir, 0, nil, append([]string{"accounts", "add", "--format", "json"}, args...)...)), &made))
	return made
}

func (s *served) client(token string) *server.Client {
	client, err := server.NewClient(s.url, token)
	must(s.tb, err)
	return client
}

func (s *served) get(token, path string) []byte {
	s.tb.Helper()
	call, err := http.NewRequestWithContext(s.tb.Context(), http.MethodGet, s.url+path, nil)
	must(s.tb, err)
	call.SetBasicAuth("", token)
	answer, err := http.DefaultClient.Do(call)
	must(s.tb, err)
	data, err := io.ReadAll(answer.Body)
	must(s.tb, errors.Join(err, answer.Body.Close()))
	return data
}

func (s *served) list(token, collection string) (objects []map[string]any) {
	s.tb.Helper()
	must(s.tb, json.Unmarshal(s.get(token, "/api/contests/round-1/"+collection), &objects))
	return objects
}

func wantText(tb testing.TB, got string, patterns ...string) {
	tb.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(got) {
			tb.Errorf("want %q in:\n%s", pattern, got)
		}
	}
}

func TestTheServerAndTheCommandsShareAnEvent(t *testing.T) {
	t.Parallel()
	dir := sumEvent(t, 3, "")
	s := serveIn(t, dir)
	wantText(t, s.said(), `organizer with this link.*\n  `+s.url+`/signin/\w+\n`)
	wantText(t, runIn(t, dir, 2, nil, "serve", "--listen", "127.0.0.1:0"), "another `podium serve` runs")
	team := addAccount(t, dir, "adder")
	wantText(t, team.Link, "^"+s.url)
	submit := func(status int, token string, args ...string) string {
		return runIn(t, dir, status, []string{"PODIUM_TOKEN=" + token}, append([]string{"submit", "--server", s.url}, args...)...)
	}
	wantText(t, submit(2, "wrong", "sum", "adder.sh"), "token is wrong")
	wantText(t, submit(2, team.Token, "summ", "adder.sh"), "did you mean")
	wantText(t, submit(1, team.Token, "sum", "guesser.sh", "--wait"), `hidden 1 +hidden +wrong-answer`, "Result: wrong-answer, 1 of 3 solved")
	wantText(t, submit(0, team.Token, "sum", "adder.sh", "--wait"), "This version counts", "Result: ok, 3 of 3 solved", s.url+"/submissions/")
	wantText(t, submit(0, team.Token, "sum", "guesser.sh", "--try"), "It is not handed in", s.url+"/submissions/")

	runIn(t, dir, 0, nil, "submit", "sum", "guesser.sh", "--as", "by-mail")
	wantText(t, runIn(t, dir, 0, nil, "submit", "sum"), `adder .* superseded .*guesser.sh`, `adder .* counts .*adder.sh`)
	wantText(t, runIn(t, dir, 0, nil, "run"), `1 +adder .*3/3`, `2 +by-mail .*1/3`, "does not show these files until you press Publish")
	eventually(t, "the server's verdict on what came by mail", func() bool { return len(s.list(team.Token, "judgements")) == 3 })
	runIn(t, dir, 0, nil, "publish", "--clics")
	feed, err := os.ReadFile(filepath.Join(dir, "results", "round-1", "event-feed.ndjson"))
	must(t, err)
	wantText(t, string(feed), `"id":"winner".*"team_ids":\["adder"\]`, `"finalized":"2`)
	runIn(t, dir, 0, nil, "publish")
	if _, err := os.Stat(filepath.Join(dir, "results", "round-1", "event-feed.ndjson")); err == nil {
		t.Error("the feed outlived the results that it was made from")
	}

	if s.stop(syscall.SIGTERM); s.ProcessState.ExitCode() != 0 {
		t.Errorf("a stopped server has the exit status %d", s.ProcessState.ExitCode())
	}
	if again := serveIn(t, dir).said(); strings.Contains(again, "/signin/") {
		t.Errorf("a second start prints a link: %s", again)
	}
}

func TestTheServerSpeaksTLSAndSetsSecureCookies(t *testing.T) {
	t.Parallel()
	dir := sumEvent(t, 2, "")
	certificate, key := selfSigned(t)
	writeFiles(t, dir, map[string]string{"site.crt": certificate, "site.key": key})
	s := serveIn(t, dir, "--tls-cert", "site.crt", "--tls-key", "site.key")
	team, roots := addAccount(t, dir, "adder"), x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(certificate))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	for address, want := range map[string]string{team.Link: `303.*__Host-\S+ .*HttpOnly; Secure; SameSite=Lax`, s.url + "/metrics": "^401", s.url + "/healthz": "^200"} {
		call, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		must(t, err)
		answer, err := transport.RoundTrip(call)
		must(t, err)
		wantText(t, answer.Status+answer.Header.Get("Set-Cookie"), want)
		must(t, answer.Body.Close())
	}
	env := []string{"PODIUM_TOKEN=" + team.Token, "SSL_CERT_FILE=" + filepath.Join(dir, "site.crt")}
	wantText(t, runIn(t, dir, 0, env, "submit", "sum", "adder.sh", "--server", s.url, "--wait"), "Result: ok")
}

func TestTheServerHandsItsJudgingToWorkers(t *testing.T) {
	t.Parallel()
	workers, dir := newLab(t), sumEvent(t, 3, "")
	const picture = "<svg>drawn on a worker</svg>"
	writeFiles(t, dir, map[string]string{
		"sum/problem.yaml":          "problem_format_version: 2025-09\n",
		"sum/output_visualizer/run": "printf '" + picture + `' | tee "$3/judgeimage.svg" >"$3/teamimage.svg"`,
	})
	s := serveIn(t, dir, workers.flags...)
	client := s.client(addAccount(t, dir, "adder").Token)
	told, err := client.Submit(t.Context(), "sum", "adder.sh", store.Tree{{Path: "main.sh", Data: []byte(shellAdder)}}, false)
	must(t, err)
	workers.worker("lab-1")
	if told, err = client.Await(t.Context(), told, func(server.Report) {}); err != nil || !told.Accepted || told.Standing.Runs[0].Worker != "lab-1" {
		t.Errorf("got %+v (%v)", told, err)
	}
	organizer := addAccount(t, dir, "tutor", "--organizer")
	wantText(t, string(s.get(organizer.Token, "/organize")), "lab-1")
	page := html.UnescapeString(string(s.get(organizer.Token, "/submissions/"+told.ID+"/runs/1")))
	wantText(t, page, `<option .*data-packed=`, regexp.QuoteMeta(base64.StdEncoding.EncodeToString([]byte(picture))))
}

func TestAFullDiskRefusesUploadsAndLosesNone(t *testing.T) {
	t.Parallel()
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		t.Skip("needs unshare: it gives the server a small disk of its own")
	}
	// The server alone sees the small disk, and starts with a copy of private/ on it.
	dir := sumEvent(t, 3, "")
	team := addAccount(t, dir, "adder")
	command := exec.Command(unshare, "--map-root-user", "--mount", "sh", "-ec", `mv private before; mkdir private; mount -t tmpfs -o size=8m small private
		cp -R before/. private; exec unshare --map-user=1000 --map-group=1000 podium serve --listen 127.0.0.1:0`)
	command.Dir, command.Env = dir, append(command.Environ(), "PODIUM_CACHE="+t.TempDir())
	s := startServing(t, command)
	client := s.client(team.Token)
	upload := func(comment string) (server.Report, error) {
		return client.Submit(t.Context(), "sum", "adder.sh", store.Tree{{Path: "main.sh", Data: []byte(shellAdder + "#" + comment)}}, false)
	}
	before, err := upload("before")
	must(t, err)

	filler := fmt.Sprintf("/proc/%d/cwd/private/filler", s.Process.Pid)
	if err := os.WriteFile(filler, make([]byte, 9<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk did not fill: %v", err)
	}
	_, err = upload("during")
	if refusal, refused := errors.AsType[*server.Refusal](err); !refused || refusal.Status != http.StatusInsufficientStorage {
		t.Errorf("on a full disk: %v", err)
	}
	must(t, os.Remove(filler))
	after, err := upload("after")
	must(t, err)
	for _, told := range []server.Report{before, after} {
		if told, err = client.Await(t.Context(), told, func(server.Report) {}); err != nil || !told.Accepted {
			t.Errorf("got %+v (%v)", told, err)
		}
	}
	if kept := s.list(team.Token, "submissions"); len(kept) != 2 {
		t.Errorf("kept %v", kept)
	}
}

// killAndRestart has teams upload without pause, and kills the server at random moments.
// It fails unless every upload that was acknowledged is there, and was judged exactly once.
func killAndRestart(tb testing.TB, kills int) (acknowledged int) {
	const teams = 3
	dir, random := sumEvent(tb, 3, ""), rand.New(rand.NewPCG(1, 2))
	organizer := addAccount(tb, dir, "tutor", "--organizer")
	var tokens []string
	for team := range teams {
		tokens = append(tokens, addAccount(tb, dir, fmt.Sprint("team-", team)).Token)
	}
	var ids sync.Map
	for kill := range kills {
		s := serveIn(tb, dir)
		ctx, cancel := context.WithCancel(tb.Context())
		var uploading sync.WaitGroup
		first := make(chan struct{}, 1)
		for _, token := range tokens {
			uploading.Go(func() {
				for n := 0; ctx.Err() == nil; n++ {
					source := fmt.Appendf(nil, "%s# %d %d", shellAdder, kill, n)
					if told, err := s.client(token).Submit(ctx, "sum", "adder.sh", store.Tree{{Path: "main.sh", Data: source}}, false); err == nil {
						ids.Store(told.ID, true)
						select {
						case first <- struct{}{}:
						default:
						}
					}
					time.Sleep(10 * time.Millisecond)
				}
			})
		}
		<-first
		time.Sleep(time.Duration(random.Int64N(int64(300 * time.Millisecond))))
		s.stop(os.Kill)
		cancel()
		uploading.Wait()
	}
	s := serveIn(tb, dir)
	var judgements []map[string]any
	eventually(tb, "all judgements", func() bool {
		judgements = s.list(organizer.Token, "judgements")
		return len(judgements) > 0 && len(judgements) == len(s.list(organizer.Token, "submissions"))
	})
	judged, numbers := map[any]bool{}, map[any]bool{}
	for _, judgement := range judgements {
		judged[judgement["submission_id"]], numbers[judgement["id"]] = judgement["judgement_type_id"] == "AC", true
	}
	for id := range ids.Range {
		if acknowledged++; !judged[id] {
			tb.Errorf("the upload %s was acknowledged, and is lost or misjudged", id)
		}
	}
	// Judgements are numbered from 1, so a second one of any upload would leave a gap.
	for number := range judgements {
		if !numbers[fmt.Sprint(number+1)] {
			tb.Errorf("judgement %d was replaced by another", number+1)
		}
	}
	return acknowledged
}

func TestAKilledServerLosesNoUploadAndJudgesEachOnce(t *testing.T) {
	t.Parallel()
	killAndRestart(t, 3)
}

func BenchmarkServeKills(b *testing.B) {
	for b.Loop() {
		kills := scaled(100)
		b.ReportMetric(float64(killAndRestart(b, kills)), "uploads-kept")
		b.ReportMetric(float64(kills), "kills")
	}
}
