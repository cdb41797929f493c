package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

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
