package server

import (
	"archive/zip"
	"context"
	"html"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

// addresses fills a route's pattern with each combination of some values.
func addresses(pattern string, values map[string][]string) []string {
	wildcard := regexp.MustCompile(`\{(\w+)(\.\.\.)?\}`).FindStringSubmatch(pattern)
	if wildcard == nil {
		return []string{strings.TrimSuffix(pattern, "{$}")}
	}
	if values[wildcard[1]] == nil {
		panic("the test has no value for " + wildcard[0])
	}
	var all []string
	for _, value := range values[wildcard[1]] {
		all = append(all, addresses(strings.Replace(pattern, wildcard[0], value, 1), values)...)
	}
	return all
}

// crawl returns all that a visitor can read, by address. Archives are unpacked.
func (v *visitor) crawl(values map[string][]string) map[string]string {
	v.Helper()
	pages := map[string]string{}
	for _, route := range new(Server).routes() {
		pattern, isGet := strings.CutPrefix(route.pattern, "GET ")
		if !isGet || pattern == "/updates" {
			continue
		}
		for _, address := range addresses(pattern, values) {
			queries := []string{"?stream=false&view=all"}
			if strings.HasPrefix(address, "/board") {
				queries = []string{"", "?view=all", "?view=all&part=1"}
			}
			for _, query := range queries {
				got := v.get(address + query)
				if got.StatusCode >= http.StatusInternalServerError {
					v.Errorf("%s fails: %s", address, got.body)
				}
				// A page repeats its own address, which may hold a guess.
				pages[address+query] = strings.ReplaceAll(unpacked(got.body), strings.ReplaceAll(address, "/", "%2f"), "")
				if got.StatusCode != http.StatusOK || got.Request.URL.Path == "/signin" {
					pages[address+query] = strings.ReplaceAll(pages[address+query], hiddenName, "")
				}
			}
		}
	}
	return pages
}

func unpacked(body string) string {
	archive, err := zip.NewReader(strings.NewReader(body), int64(len(body)))
	if err != nil {
		return body
	}
	var all strings.Builder
	for _, file := range archive.File {
		if content, err := file.Open(); err == nil {
			all.WriteString(file.Name)
			_, _ = io.Copy(&all, content) // what is missing fails the test that wants it
		}
	}
	return all.String()
}

func where(pages map[string]string, text string) (found []string) {
	for address, body := range pages {
		if strings.Contains(body, text) {
			found = append(found, address)
		}
	}
	return found
}

func TestNoRouteShowsAHiddenLevelARivalsWorkOrAFrozenResult(t *testing.T) {
	const source, log, question, mail = "source-of-the-owner", "log-of-the-owner", "question-of-the-owner", "private@example.org"
	s := newSite(t, eventFile("signup: open\nlive: hidden\noverall: icpc\nstart: "+inMinutes(-60)+"\nfreeze: "+inMinutes(30), "deadline: "+inMinutes(60)))
	owner, rival := s.contestant("owner"), s.contestant("rival")
	_, err := s.db.Add(Account{Name: "listed", Mail: mail})
	s.check(err)
	own := "# " + source + "\necho log-of-the-own''er >&2\n"
	early := owner.judged(own + guesser)
	broken := Report{}
	owner.send("/api/submissions", "problem", "sum", "@main.sh", own, "@entry.yaml", source+": 1").want(http.StatusCreated).decode(&broken)
	owner.await(broken)
	rival.judged(guesser)
	owner.post("/messages", "text", question).want(http.StatusOK)

	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	s.write("contests.yaml", eventFile("signup: open\nlive: hidden\noverall: icpc\nstart: "+inMinutes(-60)+"\nfreeze: "+inMinutes(0), "deadline: "+inMinutes(60)))
	rival.sees("/board", "Frozen")
	frozen, trial := owner.judged(own+adder), owner.judged(own+adder, "try", "true")
	rival.sees("/board/sum", "1 pending")

	values := map[string][]string{
		"contest": {"sum"}, "round": {"round-1"}, "entry": {"owner"}, "secret": {"guess"}, "name": {"live.js"}, "page": {"entries.md"},
		"id": {early.ID, broken.ID, frozen.ID, trial.ID, "1", "4"}, "run": {"1", "2", "3"}, "collection": collections,
		"path": {"", "results.json", "figure.svg", "..%2fdata%2fsecret%2f" + hiddenName + ".in", "..%2f..%2fsum%2fdata%2fsecret%2f" + hiddenName + ".in"},
	}
	hidden, private := []string{hiddenInput, "73310918", hiddenName}, []string{source, log, question}
	// The one accepted upload came after the freeze.
	result := []string{`"judgement_type_id":"AC"`, "3/3", "3 of 3", `"num_solved":1`, `"solved":true,"time"`}
	check := func(when string) {
		staff := s.organizer.crawl(values)
		for _, text := range append(append(append([]string{mail}, hidden...), private...), result...) {
			if len(where(staff, text)) == 0 {
				t.Errorf("%s, not even the organizer sees %q, so the test proves nothing of it", when, text)
			}
		}
		for role, barred := range map[*visitor][][]string{s.visitor(): {hidden, private, result}, rival: {hidden, private, result}, owner: {hidden}} {
			pages := role.crawl(values)
			for _, texts := range append(barred, []string{mail}) {
				for _, text := range texts {
					if found := where(pages, text); len(found) > 0 {
						t.Errorf("%s, %q sees %q at %v", when, role.Team, text, found)
					}
				}
			}
			if role == owner && (len(where(pages, log)) == 0 || len(where(pages, result[0])) == 0) {
				t.Errorf("%s, the owner misses its own log or result", when)
			}
		}
	}
	check("while frozen")
	s.act("close")
	s.act("judge")
	check("after the final judging")
}

func TestEveryRouteAsksForItsRoleAndRefusesFormsFromOtherSites(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	stranger, contestant := s.visitor(), s.contestant("adder")
	stranger.header.Set("Accept", "application/json")
	values := map[string][]string{}
	for _, name := range strings.Fields("contest round entry secret name page id run collection path") {
		values[name] = []string{"sum"}
	}
	for _, route := range new(Server).routes() {
		method, pattern, _ := strings.Cut(route.pattern, " ")
		if pattern == "" {
			continue
		}
		address := addresses(pattern, values)[0]
		if route.access != anyone {
			stranger.do(stranger.request(method, address, "", nil)).want(http.StatusUnauthorized)
		}
		if strings.HasPrefix(address, "/organize") {
			contestant.do(contestant.request(method, address, "", nil)).want(http.StatusForbidden, "organizers only")
		}
		if method == http.MethodPost {
			call := s.organizer.request(method, address, "", nil)
			call.Header.Set("Origin", "https://elsewhere.example")
			s.organizer.do(call).want(http.StatusForbidden, "another site")
		}
	}
	front := contestant.get("/")
	if policy := front.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	call := contestant.request(http.MethodGet, "/", "", nil)
	call.Host = "rebound.example"
	contestant.do(call).want(http.StatusMisdirectedRequest)
}

func TestNothingOfATaskIsServedBeforeItsStart(t *testing.T) {
	s := newSite(t, eventFile("overall: sum\nstart: "+inMinutes(60), ""), map[string]string{"submissions/sum/early-bird/main.sh": adder})
	early := s.contestant("eager")
	s.organizer.post("/organize/messages", "contest", "sum", "text", "A hint on the sum").want(http.StatusOK)
	s.organizer.sees("/board/sum?view=all", "early-bird")
	pages := early.crawl(map[string][]string{
		"contest": {"sum"}, "round": {"round-1"}, "entry": {"early-bird"}, "secret": {"guess"}, "name": {"live.js"}, "page": {"entries.md"},
		"id": {"sum"}, "run": {"1"}, "collection": collections, "path": {"figure.svg"},
	})
	for _, text := range []string{"two numbers", "rules.md\n", "<svg xmlns", "early-bird", `"sum"`, ">sum<", "A hint"} {
		if found := where(pages, text); len(found) > 0 {
			t.Errorf("%q is at %v", text, found)
		}
	}
	early.get("/").want(http.StatusOK, "Starts in")
	early.send("/api/submissions", "problem", "sum", "@main.sh", adder).want(http.StatusForbidden, "not started")
}

func TestEntrantsTextStaysText(t *testing.T) {
	const markup = `<img src=x onerror='alert(1)'>`
	s := newSite(t, eventFile("", ""))
	joker := s.contestant("joker & 'co'")
	var told Report
	joker.send("/api/submissions", "problem", "sum", "title", markup, "@main.sh", "echo \""+markup+"\" | tee /dev/stderr", "@entry.yaml", "name: \""+markup+"\"", "@"+markup+".txt", "").
		want(http.StatusCreated).decode(&told)
	joker.await(told)
	joker.post("/messages", "text", markup).want(http.StatusOK)
	joker.sees("/board", html.EscapeString(markup)[:8])
	pages := s.organizer.crawl(map[string][]string{
		"contest": {"sum"}, "round": {"round-1"}, "entry": {"joker%20&%20'co'"}, "secret": {"guess"}, "name": {"live.js"}, "page": {"entries.md"},
		"id": {told.ID}, "run": {"1"}, "collection": collections, "path": {""},
	})
	for _, address := range where(pages, "<img src=x") {
		if !strings.Contains(address, ".zip") && !strings.Contains(address, "/files") {
			t.Errorf("%s has markup of an entrant", address)
		}
	}
	if len(where(pages, "&lt;img src=x")) < 5 {
		t.Error("the entrant's text is shown in too few places for the test to mean much")
	}
}

func TestUpdatesReachAPageAndCarryNoContent(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	watcher, player := s.contestant("watcher"), s.contestant("player")
	address := html.UnescapeString(watcher.sees("/board", "public level").between(`data-updates="`, `"`))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// What happens between a page's rendering and its connection is not missed.
	player.judged(adder)
	stream, err := watcher.client.Do(watcher.request(http.MethodGet, address, "", nil).WithContext(ctx))
	s.check(err)
	defer func() { _ = stream.Body.Close() }()
	var heard []byte
	for !regexp.MustCompile(`\nid: \d+\n(data: page\n\n)?data: board\n\n`).Match(heard) {
		part := make([]byte, 100)
		n, err := stream.Body.Read(part)
		s.check(err)
		heard = append(heard, part[:n]...)
	}
	watcher.sees("/board/sum?part=1", "player")
}

func TestWithheldNamesStayOffTheLiveBoardAndTheResults(t *testing.T) {
	s := newSite(t, eventFile("publish: {authors: false}\noverall: sum", ""))
	named, rival := s.contestant("Studentname"), s.contestant("rival")
	told := named.judged(adder)
	pseudonym := "entry-" + named.get("/account").between("<b>entry-", "<")
	values := map[string][]string{
		"contest": {"sum"}, "round": {"round-1"}, "entry": {pseudonym}, "secret": {"guess"}, "name": {"live.js"}, "page": {"entries.md"},
		"id": {told.ID}, "run": {"1"}, "collection": collections, "path": {"", "results.json"},
	}
	for _, step := range []string{"close", "judge", "thaw", "publish"} {
		s.act(step)
		rival.sees("/board/sum", pseudonym)
		if found := where(rival.crawl(values), "Studentname"); len(found) > 0 {
			t.Errorf("after the step %s the name is at %v", step, found)
		}
	}
	s.organizer.get("/board/sum?view=all").want(http.StatusOK, "Studentname")
}

func TestAStudentsIDStaysOffTheLiveBoard(t *testing.T) {
	s := newSite(t, eventFile("roster: roster.csv", ""), map[string]string{"roster.csv": "id,name\n9000001,Student 1\n"})
	s.contestant("adder").judged(adder, "@entry.yaml", "name: by 9000001")
	s.organizer.sees("/board/sum?view=all", "by 9000001")
	if board := s.contestant("rival").sees("/board/sum", "adder"); strings.Contains(board.body, "9000001") {
		t.Error(board.body)
	}
}

func TestAnOrganizersStatementBringsOnlyTheFilesThatItShows(t *testing.T) {
	s := newSite(t, "contests: {hashi: {statement: task.md}, hamster: {statement: task.pdf}, sokoslide: {}}", map[string]string{
		"task.md": "![A bridge](pictures/bridge.png)", "pictures/bridge.png": "a bridge", "solution.png": "secret", "task.pdf": "%PDF-1.4",
	})
	reader := s.contestant("reader")
	reader.get(reader.get("/contests/hashi").between(`<img src="`, `"`)).want(http.StatusOK, "a bridge")
	reader.get("/contests/hashi/statement/solution.png").want(http.StatusNotFound)
	if pdf := reader.get(reader.get("/contests/hamster").between(`<iframe src="`, `"`)).want(http.StatusOK, "%PDF"); pdf.Header.Get("Content-Type") != "application/pdf" {
		t.Errorf("the PDF comes as %s", pdf.Header.Get("Content-Type"))
	}
	reader.get("/contests/sokoslide").want(http.StatusOK, "<h1>Sokoslide</h1>")
}
