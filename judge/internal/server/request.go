package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/podium/podium/judge/internal/human"
)

// A Refusal is the caller's mistake, or a limit, in words for that person.
type Refusal struct {
	Status  int    `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

func refuse(status int, format string, args ...any) error {
	return &Refusal{status, fmt.Sprintf(format, args...)}
}

var (
	errNotFound = refuse(http.StatusNotFound, "There is nothing at this address, or it is not yours to see.")
	errSignIn   = refuse(http.StatusUnauthorized, "Sign in first. A program sends its token, as `Authorization: Bearer TOKEN` or as the password of Basic auth.")
)

// A request is one call, with who made it.
type request struct {
	*http.Request
	w http.ResponseWriter
	// account is nil for a visitor who is not signed in.
	account *Account
	address string
	// seen is the hub's clock from before anything was read for the answer.
	seen int64
	// made, if set, is called once the answer is ready to be sent.
	made func()
	// setup is the event as it was when the call came.
	*setup
}

func (r *request) organizer() bool { return r.account != nil && r.account.Organizer }

// owns says that an upload is that of the caller's team.
func (r *request) owns(u *upload) bool { return r.account != nil && r.account.owns(u) }

// wantsJSON holds for the API, and for forms that a page's script sends.
func (r *request) wantsJSON() bool {
	return r.URL.Path == "/api" || strings.HasPrefix(r.URL.Path, "/api/") || r.Header.Get("Accept") == "application/json"
}

func (r *request) json(status int, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		r.send(status, "application/json", append(data, '\n'))
	}
	return err
}

func (r *request) send(status int, contentType string, parts ...[]byte) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if r.made != nil {
		r.made()
	}
	const patience = 10 * time.Minute
	_ = http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(patience)) // it fails only on a closed connection
	r.w.Header().Set("Content-Type", contentType)
	r.w.Header().Set("Content-Length", strconv.Itoa(size))
	r.w.WriteHeader(status)
	for _, part := range parts {
		_, _ = r.w.Write(part) // a client that has left needs no answer
	}
}

// redirect ends a form by sending the browser to a page.
func (r *request) redirect(to string) error {
	if r.wantsJSON() {
		return r.json(http.StatusOK, map[string]string{"location": to})
	}
	http.Redirect(r.w, r.Request, to, http.StatusSeeOther)
	return nil
}

// href joins the parts of a path, each escaped.
func href(parts ...string) string {
	var path strings.Builder
	for _, part := range parts {
		path.WriteString("/" + url.PathEscape(part))
	}
	return path.String()
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; frame-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// serve puts what every route needs around one of them.
func (s *Server) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, call *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if s.secure() {
			header.Set("Strict-Transport-Security", "max-age=31536000")
		}
		s.counters.requests.Add(1)
		r := &request{Request: call, w: w, address: s.Network.clientAddress(call), seen: s.hub.now(), setup: s.setup.Load()}
		err := s.admit(r, route)
		if err == nil {
			err = route.handle(r)
		}
		if err != nil {
			s.fail(r, err)
		}
	}
}

var crossOrigin http.CrossOriginProtection

func (s *Server) admit(r *request, route route) (err error) {
	// Another site's name that resolves to this machine must not reach a local server.
	if s.Network.local() && !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return refuse(http.StatusMisdirectedRequest, "This server answers only as %s. Behind a reverse proxy, start it with --behind-proxy and --url.", s.url)
	}
	if crossOrigin.Check(r.Request) != nil {
		return refuse(http.StatusForbidden, "This form was sent from another site, so nothing was done.")
	}
	if r.account, err = s.identify(r); err != nil {
		return err
	}
	switch {
	case route.access == anyone, route.access == spectators && r.event.Server.Public():
	case r.account == nil:
		return errSignIn
	case route.access == organizers && !r.account.Organizer:
		return refuse(http.StatusForbidden, "This is for organizers only.")
	}
	if r.Method != http.MethodPost || route.takesUpload {
		return nil
	}
	r.Body = http.MaxBytesReader(r.w, r.Body, maxForm)
	if err := r.ParseForm(); errors.As(err, new(*http.MaxBytesError)) {
		return refuse(http.StatusRequestEntityTooLarge, "The form is past the limit of %d KiB. Shorten its text.", maxForm>>10)
	} else if err != nil {
		return refuse(http.StatusBadRequest, "The form cannot be read: %v.", err)
	}
	return nil
}

// fail tells the cause of the server's own errors only to the log and to organizers, since it may quote a level.
func (s *Server) fail(r *request, err error) {
	refusal, refused := errors.AsType[*Refusal](err)
	if !refused {
		if r.Context().Err() != nil {
			return
		}
		s.counters.failures.Add(1)
		s.Meter.Warn("%s: %s", r.Pattern, human.SafeLine(err.Error()))
		refusal = &Refusal{http.StatusInternalServerError, "The server failed, through no fault of yours. Try again, and tell the organizer if it happens again."}
		if diskFull(err) {
			refusal = &Refusal{http.StatusInsufficientStorage, "The server's disk is full, so this was not stored. Tell the organizer, and try again."}
		} else if r.organizer() {
			refusal.Message = "The server failed: " + err.Error()
		}
	}
	if refusal.Status == http.StatusTooManyRequests {
		r.w.Header().Set("Retry-After", fmt.Sprint(time.Minute.Seconds()))
	}
	switch {
	case r.wantsJSON():
		if refusal.Status == http.StatusUnauthorized && strings.HasPrefix(r.URL.Path, "/api") {
			r.w.Header().Set("WWW-Authenticate", `Basic realm="Podium", charset="UTF-8"`)
		}
		err = r.json(refusal.Status, refusal)
	case errors.Is(err, errSignIn) && r.Method == http.MethodGet && r.URL.Path != "/updates":
		err = r.redirect("/signin?next=" + url.QueryEscape(r.URL.RequestURI()))
	default:
		err = s.show(r, page{Template: "error", Title: http.StatusText(refusal.Status), Status: refusal.Status, Body: refusal})
	}
	if err != nil {
		r.send(refusal.Status, "text/plain; charset=utf-8", []byte(refusal.Message))
	}
}

func diskFull(err error) bool {
	const sqliteFull = 13
	var coded interface{ Code() int }
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.As(err, &coded) && coded.Code() == sqliteFull
}
