package server

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/engine"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/publish"
	"github.com/podium/podium/judge/internal/sandbox"
	"github.com/podium/podium/judge/internal/store"
)

func TestMain(m *testing.M) {
	// The tests take no turns with other judges on this machine.
	locks, err := os.MkdirTemp("", "podium-locks-")
	if err != nil || os.Setenv("PODIUM_LOCKS", locks) != nil {
		panic(err)
	}
	status := m.Run()
	_ = os.RemoveAll(locks) // a temporary folder
	os.Exit(status)
}

// The task of the tests is to add two numbers. These are in its hidden cases alone.
const (
	hiddenInput = "73310917"
	hiddenName  = "overflowing"
)

var sumPackage = map[string]string{
	"sum/problem.yaml":                       "name: Sum\n",
	"sum/problem_statement/problem.md":       "# Sum\n\nPrint the **sum** of two numbers. <script>alert(1)</script>\n\n![Two numbers](figure.svg)\n",
	"sum/problem_statement/figure.svg":       `<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"/>`,
	"sum/data/sample/1.in":                   "1 2\n",
	"sum/data/sample/1.ans":                  "3\n",
	"sum/data/secret/" + hiddenName + ".in":  hiddenInput + " 1\n",
	"sum/data/secret/" + hiddenName + ".ans": "73310918\n",
	"sum/data/secret/zero.in":                "0 0\n",
	"sum/data/secret/zero.ans":               "0\n",
}

// The entries are shell scripts, which need no compiler. Each copies its input to its log.
const (
	adder   = "read a b; echo \"saw $a\" >&2; echo $((a + b))\n"
	guesser = "read a b; echo \"saw $a\" >&2; echo 3\n"
)

// eventFile returns a contests.yaml with the contest sum, and with more keys at the top and in it.
func eventFile(top, contest string) string {
	return "title: Spring contest\ntimezone: UTC\nlanguages: {sh: {extensions: [.sh], run: 'sh {main}'}}\n" + top +
		"\ncontests:\n  sum: {game: package, path: sum, limits: {time: 20s}, " + contest + "}\n"
}

func inMinutes(minutes int) string {
	return time.Now().UTC().Add(time.Duration(minutes) * time.Minute).Format(time.DateTime)
}

// A site is a real server on loopback, with a real sandbox.
type site struct {
	testing.TB
	dir, url string
	network  Network
	db       *Database
	executor job.Executor
	// organizer is signed in by the link of the first start.
	organizer *visitor
	stop      func()
	// gate keeps all jobs waiting while it is locked.
	gate sync.RWMutex
}

func newSite(tb testing.TB, contests string, files ...map[string]string) *site {
	tb.Helper()
	s := unstartedSite(tb, contests, files...)
	s.start()
	return s
}

func unstartedSite(tb testing.TB, contests string, files ...map[string]string) *site {
	tb.Helper()
	s := &site{TB: tb, dir: tb.TempDir(), network: Network{Address: "127.0.0.1:0"}}
	for _, more := range append(files, sumPackage, map[string]string{config.DefaultFile: contests}) {
		for name, content := range more {
			s.write(name, content)
		}
	}
	var err error
	s.db, err = OpenDatabase(s.event())
	s.check(err)
	tb.Cleanup(func() { s.check(s.db.Close()) })
	return s
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(name, content string) {
	s.Helper()
	s.check(store.Tree{{Path: name + ".tmp", Data: []byte(content)}}.Write(s.dir))
	s.check(os.Rename(filepath.Join(s.dir, name+".tmp"), filepath.Join(s.dir, name)))
}

func (s *site) load() (*config.Event, error) {
	return config.Load(games.All, filepath.Join(s.dir, config.DefaultFile))
}

func (s *site) event() *config.Event {
	s.Helper()
	event, err := s.load()
	s.check(err)
	return event
}

type gatedExecutor struct {
	job.Executor
	gate *sync.RWMutex
}

func (g gatedExecutor) Do(ctx context.Context, batch job.Batch) error {
	for !g.gate.TryRLock() {
		if !sleep(ctx, 5*time.Millisecond) {
			return ctx.Err()
		}
	}
	g.gate.RUnlock()
	return g.Executor.Do(ctx, batch)
}

type testLog struct {
	human.Meter
	tb testing.TB
}

func (l testLog) Warn(format string, args ...any) { l.tb.Logf("the server warns: "+format, args...) }

func (s *site) start() {
	s.Helper()
	event := s.event()
	box, err := sandbox.Open(sandbox.Options{Hide: event.Unseen()})
	s.check(err)
	if err := box.Require(sandbox.Landlock); err != nil {
		s.check(box.Close())
		s.Skip("needs a sandbox: ", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ready, ended := make(chan *Credentials, 1), make(chan error, 1)
	s.executor = gatedExecutor{job.NewRunner(games.All, store.Store{Dir: event.StoreDir()}, box), &s.gate}
	options := Options{
		Load: s.load, Network: s.network, Parallel: 2, Meter: testLog{human.Silent, s.TB},
		Executor: s.executor,
		Ready:    func(url string, organizer *Credentials) { s.url = url; ready <- organizer },
		Kit: func(ctx context.Context, c *config.Contest) ([]byte, error) {
			return publish.Kit(ctx, engine.SelfTestOptions{Event: c.Event, Contest: c, Games: games.All, Dir: s.TempDir(), Sandbox: box, Meter: human.Silent})
		},
		Seal: func(ctx context.Context, event *config.Event, options engine.Options) error {
			_, err := engine.Seal(ctx, event, options)
			return err
		},
		Publish: func(ctx context.Context, event *config.Event) error {
			return publish.Round(ctx, event, event.Round, publish.Options{Site: new(true), Meter: human.Silent})
		},
		Reveal: func(ctx context.Context, event *config.Event) error {
			return publish.Reveal(ctx, event, nil, human.Silent)
		},
	}
	go func() { ended <- Serve(ctx, options) }()
	select {
	case err := <-ended:
		cancel()
		s.Fatal(err)
	case first := <-ready:
		s.stop = sync.OnceFunc(func() {
			cancel()
			s.check(<-ended)
			s.check(box.Close())
		})
		s.Cleanup(s.stop)
		if first != nil && s.network.local() {
			s.organizer = s.visitor()
			s.organizer.Credentials = *first
			s.organizer.get(first.Link).want(http.StatusOK)
		}
	}
}

// restart keeps the address, so that sessions hold.
func (s *site) restart() {
	s.Helper()
	s.stop()
	s.network.Address = strings.TrimPrefix(s.url, "http://")
	s.start()
}
