package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"slices"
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
	options := Options{
		Load: s.load, Network: s.network, Parallel: 2, Meter: testLog{human.Silent, s.TB},
		Executor: gatedExecutor{job.NewRunner(games.All, store.Store{Dir: event.StoreDir()}, box), &s.gate},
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

// A visitor is a browser without scripts.
type visitor struct {
	*site
	Credentials
	client *http.Client
	header http.Header
}

func (s *site) visitor() *visitor {
	jar, _ := cookiejar.New(nil) // it fails only for options
	return &visitor{site: s, client: &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}, header: http.Header{}}
}

// contestant makes an account, and signs in by its link.
func (s *site) contestant(name string) *visitor {
	s.Helper()
	made, err := s.db.Add(Account{Name: name})
	s.check(err)
	v := s.visitor()
	v.Credentials = made[0]
	v.get(v.Link).want(http.StatusOK)
	return v
}

type answer struct {
	testing.TB
	*http.Response
	body string
}

func (v *visitor) request(method, path, contentType string, body io.Reader) *http.Request {
	v.Helper()
	if strings.HasPrefix(path, "/") {
		path = v.url + path
	}
	call, err := http.NewRequestWithContext(v.Context(), method, path, body)
	v.check(err)
	maps.Copy(call.Header, v.header)
	call.Header.Set("Content-Type", contentType)
	return call
}

func (v *visitor) do(call *http.Request) answer {
	v.Helper()
	response, err := v.client.Do(call)
	v.check(err)
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	v.check(err)
	return answer{v.TB, response, string(data)}
}

func (v *visitor) get(path string) answer {
	v.Helper()
	return v.do(v.request(http.MethodGet, path, "", nil))
}

// post sends a form, whose keys and values alternate.
func (v *visitor) post(path string, pairs ...string) answer {
	v.Helper()
	form := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		form.Add(pair[0], pair[1])
	}
	return v.do(v.request(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode())))
}

// multipartOf takes keys and values in turn. A key that starts with @ is a file's name.
func multipartOf(pairs ...string) (contentType string, body *bytes.Buffer) {
	body = &bytes.Buffer{}
	form := multipart.NewWriter(body)
	for pair := range slices.Chunk(pairs, 2) {
		if name, isFile := strings.CutPrefix(pair[0], "@"); isFile {
			file, _ := form.CreateFormFile("code[]", name) // into memory
			_, _ = io.WriteString(file, pair[1])
		} else {
			_ = form.WriteField(pair[0], pair[1])
		}
	}
	_ = form.Close()
	return form.FormDataContentType(), body
}

func (v *visitor) send(path string, pairs ...string) answer {
	v.Helper()
	contentType, body := multipartOf(pairs...)
	return v.do(v.request(http.MethodPost, path, contentType, body))
}

// upload hands a script in to sum, and does not wait.
func (v *visitor) upload(script string, more ...string) (told Report) {
	v.Helper()
	v.send("/api/submissions", append([]string{"problem", "sum", "@main.sh", script}, more...)...).want(http.StatusCreated).decode(&told)
	return told
}

func (v *visitor) await(told Report) Report {
	v.Helper()
	eventually(v.TB, "the judgement of "+told.ID, func() bool {
		id := told.ID
		told = Report{}
		v.get("/api/submissions/" + id + "?wait").want(http.StatusOK).decode(&told)
		return !told.Waiting()
	})
	return told
}

func (v *visitor) judged(script string, more ...string) Report {
	v.Helper()
	return v.await(v.upload(script, more...))
}

// sees waits until a page has a text.
func (v *visitor) sees(path, text string) answer {
	v.Helper()
	var last answer
	defer func() {
		if v.Failed() {
			v.Logf("%s is:\n%s", path, last.body)
		}
	}()
	eventually(v.TB, fmt.Sprintf("%q on %s", text, path), func() bool {
		last = v.get(path)
		return strings.Contains(last.body, text)
	})
	return last
}

// act presses one of the organizer's buttons, and waits for the work to end.
func (s *site) act(name string) answer {
	s.Helper()
	s.organizer.post("/organize/" + name).want(http.StatusOK)
	var page answer
	eventually(s, "the end of "+name, func() bool {
		page = s.organizer.get("/organize")
		return !strings.Contains(page.body, " is running")
	})
	return page.lacks(" failed</span>")
}

// ranking lists the rank and the entry of each row of the API's scoreboard.
func (v *visitor) ranking() string {
	v.Helper()
	var board struct {
		Rows []struct {
			Rank int
			Team string `json:"team_id"`
		}
	}
	v.get("/api/contests/round-1/scoreboard").want(http.StatusOK).decode(&board)
	return fmt.Sprint(board.Rows)
}

func (v *visitor) seesRanking(want string) {
	v.Helper()
	got := ""
	defer func() {
		if got != want {
			v.Logf("the ranking is %s", got)
		}
	}()
	eventually(v.TB, "the ranking "+want, func() bool { got = v.ranking(); return got == want })
}

func eventually(tb testing.TB, what string, happened func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (a answer) want(status int, texts ...string) answer {
	a.Helper()
	if a.StatusCode != status {
		a.Fatalf("%s %s: status %d, want %d\n%s", a.Request.Method, a.Request.URL.Path, a.StatusCode, status, a.body)
	}
	for _, text := range texts {
		if !strings.Contains(a.body, text) {
			a.Errorf("%s lacks %q:\n%s", a.Request.URL.Path, text, a.body)
		}
	}
	return a
}

func (a answer) lacks(texts ...string) answer {
	a.Helper()
	for _, text := range texts {
		if strings.Contains(a.body, text) {
			a.Errorf("%s shows %q:\n%s", a.Request.URL, text, a.body)
		}
	}
	return a
}

func (a answer) decode(value any) {
	a.Helper()
	if err := json.Unmarshal([]byte(a.body), value); err != nil {
		a.Fatalf("%v in %s", err, a.body)
	}
}

// between returns the text after a start and before an end.
func (a answer) between(start, end string) string {
	a.Helper()
	_, rest, found := strings.Cut(a.body, start)
	if !found {
		a.Fatalf("%s lacks %q:\n%s", a.Request.URL.Path, start, a.body)
	}
	text, _, _ := strings.Cut(rest, end)
	return text
}
