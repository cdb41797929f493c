package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/server"
	"github.com/podium/podium/judge/internal/store"
)

// scaled shrinks a benchmark's size by PODIUM_SCALE, such as 0.1.
func scaled(full int) int {
	scale, err := strconv.ParseFloat(os.Getenv("PODIUM_SCALE"), 64)
	if err != nil {
		return full
	}
	return max(int(float64(full)*scale), 1)
}

// adderInC gives another program each time, so that no cache and no journal knows it.
func adderInC() store.Tree {
	const source = "#include <stdio.h>\nvolatile long mark = %d;\nint main(void) {\n  long a, b;\n  if (scanf(\"%%ld %%ld\", &a, &b) != 2) return 1;\n  printf(\"%%ld\\n\", a + b);\n}\n"
	return store.Tree{{Path: "main.c", Data: fmt.Appendf(nil, source, rand.Int64())}}
}

func needGCC(b *testing.B) {
	if _, err := exec.LookPath("gcc"); err != nil {
		b.Skip("needs gcc: the entries are in C")
	}
}

// latencies collects durations from any goroutine.
type latencies struct {
	mu  sync.Mutex
	all []time.Duration
}

func (l *latencies) since(start time.Time) {
	took := time.Since(start)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, took)
}

// milliseconds is the time within which a share of them stayed.
func (l *latencies) milliseconds(share float64) float64 {
	slices.Sort(l.all)
	return l.all[min(int(share*float64(len(l.all))), len(l.all)-1)].Seconds() * 1000
}

// BenchmarkServeVerdict compares the time from an upload's first byte to its verdict with a bare compiler's.
func BenchmarkServeVerdict(b *testing.B) {
	needGCC(b)
	dir := sumEvent(b, 10, "")
	client := serveIn(b, dir).client(addAccount(b, dir, "adder").Token)
	judge := func(entry store.Tree) {
		told, err := client.Submit(b.Context(), "sum", "main.c", entry, false)
		must(b, err)
		if told, err = client.Await(b.Context(), told, func(server.Report) {}); err != nil || !told.Accepted {
			b.Fatalf("got %+v (%v)", told, err)
		}
	}
	judge(adderInC()) // the first also finds the compiler
	var verdicts, compiles latencies
	for b.Loop() {
		entry, work := adderInC(), b.TempDir()
		must(b, entry.Write(work))
		start := time.Now()
		must(b, exec.Command("gcc", "-O2", "-o", filepath.Join(work, "main"), filepath.Join(work, "main.c")).Run())
		compiles.since(start)
		start = time.Now()
		judge(entry)
		verdicts.since(start)
	}
	b.ReportMetric(compiles.milliseconds(0.5), "gcc-ms")
	b.ReportMetric(verdicts.milliseconds(0.5), "verdict-ms")
	b.ReportMetric(verdicts.milliseconds(1), "slowest-verdict-ms")
}

// BenchmarkServeLastMinute has 500 teams upload in the minute before the deadline, while 1,000
// browsers follow the board. The load is made on the same machine, and so is the judging.
func BenchmarkServeLastMinute(b *testing.B) {
	needGCC(b)
	for _, each := range []int{1, 10} {
		b.Run(fmt.Sprint("each-", each), func(b *testing.B) {
			for b.Loop() {
				lastMinute(b, scaled(500), scaled(1000), each, time.Duration(scaled(60))*time.Second)
			}
		})
	}
}

func lastMinute(b *testing.B, teams, browsers, each int, window time.Duration) {
	dir, roster := sumEvent(b, 10, "deadline: 2099-01-01 00:00:00"), "name\n"
	for team := range teams {
		roster += fmt.Sprintln("Student", team+1)
	}
	writeFiles(b, dir, map[string]string{"class.csv": roster})
	s := serveIn(b, dir)
	var accounts []server.Credentials
	out, err := podium(dir, "accounts", "add", "--roster", "class.csv", "--format", "json").Output()
	must(b, errors.Join(err, json.Unmarshal(out, &accounts)))
	// Every team is on the board from the start.
	var first []server.Report
	for _, account := range accounts {
		told, err := s.client(account.Token).Submit(b.Context(), "sum", "main.c", adderInC(), false)
		must(b, err)
		first = append(first, told)
	}
	for i, told := range first {
		_, err = s.client(accounts[i].Token).Await(b.Context(), told, func(server.Report) {})
		must(b, err)
	}
	var audience []*boardReader
	for i := range browsers {
		audience = append(audience, newBoardReader(b, s.url, accounts[i%teams].Link))
	}

	// The last upload starts half a second before the deadline.
	start := time.Now().Add(2 * time.Second).Truncate(time.Second)
	deadline, sending := start.Add(window), window-time.Second/2
	config, err := os.ReadFile(filepath.Join(dir, "contests.yaml"))
	must(b, err)
	writeFiles(b, dir, map[string]string{
		"contests.yaml": strings.Replace(string(config), "2099-01-01 00:00:00", deadline.Add(-time.Second).UTC().Format(time.DateTime), 1),
	})
	ctx, cancel := context.WithDeadline(b.Context(), deadline.Add(time.Second))
	defer cancel()
	var acknowledged, pages latencies
	var load sync.WaitGroup
	for _, reader := range audience {
		load.Go(func() { reader.follow(ctx, start, window, &pages) })
	}
	for i := range teams * each {
		load.Go(func() {
			due := start.Add(sending * time.Duration(i) / time.Duration(teams*each-1))
			time.Sleep(time.Until(due))
			told, err := s.client(accounts[i%teams].Token).Submit(b.Context(), "sum", "main.c", adderInC(), false)
			if acknowledged.since(due); err != nil || told.Fate == "late" {
				b.Errorf("upload %d is %s (%v)", i, told.Fate, err)
			}
		})
	}
	cpuBefore := s.cpuSeconds()
	load.Wait()
	b.ReportMetric(s.cpuSeconds()-cpuBefore, "server-CPU-s")
	if slices.ContainsFunc(audience, func(r *boardReader) bool { return r.updates.Load() < 2 }) {
		b.Error("a browser was not kept current")
	}

	organizer, want := addAccount(b, dir, "tutor", "--organizer"), teams*(each+1)
	for judged := 0; judged < want; {
		before := judged
		eventually(b, fmt.Sprintf("more than %d of %d judgements", before, want), func() bool {
			time.Sleep(2 * time.Second)
			judged = len(s.list(organizer.Token, "judgements"))
			return judged > before
		})
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	must(b, err)
	peak, err := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)
	must(b, err)
	b.ReportMetric(float64(len(acknowledged.all)), "uploads")
	b.ReportMetric(acknowledged.milliseconds(0.99), "p99-acknowledged-ms")
	b.ReportMetric(float64(len(pages.all)), "board-pages")
	b.ReportMetric(pages.milliseconds(0.99), "p99-board-ms")
	b.ReportMetric(peak*1024/1e6, "server-MB")
	b.ReportMetric(time.Since(deadline).Seconds(), "s-until-all-judged")
}

// cpuSeconds is the server's own CPU time, without that of builds and runs.
func (s *served) cpuSeconds() float64 {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.Process.Pid))
	must(s.tb, err)
	const userField, ticksPerSecond = 13, 100
	var user, system float64
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[userField:], " "), &user, &system)
	must(s.tb, err)
	return (user + system) / ticksPerSecond
}

// A boardReader does what a signed-in browser does on the board's page, over connections of its own.
type boardReader struct {
	b      *testing.B
	url    string
	client *http.Client
	// updates counts the events that said that the board had changed.
	updates atomic.Int64
}

func newBoardReader(b *testing.B, url, link string) *boardReader {
	jar, _ := cookiejar.New(nil) // it fails only for options
	// What comes compressed is read whole, and not unpacked: a browser does that on its own machine.
	r := &boardReader{b: b, url: url, client: &http.Client{Jar: jar, Transport: &http.Transport{DisableCompression: true}}}
	r.read(strings.TrimPrefix(link, url))
	return r
}

func (r *boardReader) get(ctx context.Context, path string, header ...string) (*http.Response, error) {
	call, err := http.NewRequestWithContext(ctx, http.MethodGet, r.url+path, nil)
	if err != nil {
		return nil, err
	}
	call.Header.Set("Accept-Encoding", "gzip")
	if len(header) > 0 {
		call.Header.Set(header[0], header[1])
	}
	answer, err := r.client.Do(call)
	if err == nil && answer.StatusCode != http.StatusOK {
		err = errors.Join(fmt.Errorf("%s: %s", path, answer.Status), answer.Body.Close())
	}
	return answer, err
}

func (r *boardReader) read(path string, header ...string) {
	answer, err := r.get(r.b.Context(), path, header...)
	if err == nil {
		_, err = io.Copy(io.Discard, answer.Body)
		err = errors.Join(err, answer.Body.Close())
	}
	if err != nil {
		r.b.Error(err)
	}
}

// follow fetches what each event calls for, and also reloads the whole page once, at a random moment.
func (r *boardReader) follow(ctx context.Context, start time.Time, window time.Duration, pages *latencies) {
	timed := func(path string, header ...string) {
		if began := time.Now(); began.After(start) {
			r.read(path, header...)
			pages.since(began)
		}
	}
	stream, err := r.get(ctx, "/updates?topic=board")
	if err != nil {
		r.b.Error(err)
		return
	}
	defer func() { _ = stream.Body.Close() }()
	var reloading sync.WaitGroup
	defer reloading.Wait()
	reloading.Go(func() {
		time.Sleep(time.Until(start.Add(rand.N(window))))
		timed("/board")
	})
	for events := bufio.NewScanner(stream.Body); events.Scan(); {
		switch events.Text() {
		case "data: board":
			r.updates.Add(1)
			timed("/board/sum?part=1")
		case "data: page":
			timed("/board", "Podium-Has", "board")
		}
	}
}
