package server

import (
	"database/sql"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
	"github.com/podium/podium/judge/internal/store"
)

func (s *Server) secure() bool { return strings.HasPrefix(s.url, "https:") }

// cookieName differs between servers on one host, whose cookies a browser does not keep apart by port.
func (s *Server) cookieName(purpose string) string {
	name := "podium-" + purpose + "-" + store.Hash([]byte(s.url))[:8]
	if s.secure() {
		return "__Host-" + name
	}
	return name
}

// setCookie removes the cookie if its life is negative.
func (s *Server) setCookie(r *request, purpose, value string, life time.Duration) {
	http.SetCookie(r.w, &http.Cookie{
		Name: s.cookieName(purpose), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: s.secure(), SameSite: http.SameSiteLaxMode,
	})
}

func (s *Server) cookie(r *request, purpose string) string {
	if cookie, err := r.Cookie(s.cookieName(purpose)); err == nil {
		return cookie.Value
	}
	return ""
}

// identify returns the account of a request's token or session, or nil if it has neither.
func (s *Server) identify(r *request) (*Account, error) {
	name, token, given := r.BasicAuth()
	if scheme, rest, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		token, given = strings.TrimSpace(rest), true
	}
	if !given {
		if session := s.cookie(r, "session"); session != "" {
			return s.accountOfSession(r, session)
		}
		return nil, nil
	}
	if account, err := s.accountOfToken(name, token); account != nil || err != nil {
		return account, err
	}
	if _, err := s.attempt(r, name); err != nil {
		return nil, err
	}
	return nil, refuse(http.StatusUnauthorized, "The name or the token is wrong. Your page Account on the site makes a new token.")
}

// accountOfToken is never limited: a token cannot be guessed, and a limit would let a rival lock its owner out.
func (s *Server) accountOfToken(name, token string) (*Account, error) {
	return s.db.findAccount("a.token_hash = ?1 AND ?2 IN ('', a.folded)", hashSecret(token), disk.Fold(name))
}

// attempt counts a sign-in as failed, until the function that it returns is called.
func (s *Server) attempt(r *request, name string) (succeeded func(), err error) {
	now := time.Now()
	byAddress, err := s.attemptsByAddress.take(r.address, now)
	if err != nil {
		return nil, err
	}
	byName, err := s.attemptsByName.take(store.HashOf(r.address, disk.Fold(name)), now)
	if err != nil {
		byAddress()
		return nil, err
	}
	return func() { byAddress(); byName() }, nil
}

func (s *Server) startSession(r *request, account *Account, next string) error {
	secret, err := s.db.startSession(account)
	if err != nil {
		return err
	}
	s.setCookie(r, "session", secret, sessionLife)
	return r.redirect(localPath(next))
}

// localPath returns a path on this site, and the front page for anything else.
func localPath(next string) string {
	to, err := url.Parse(next)
	if err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return "/"
	}
	return to.RequestURI()
}

type signInView struct {
	Next        string
	Signup      bool
	OIDC        *config.OIDC
	MinPassword int
}

func (s *Server) signInPage(template, title string) func(*request) error {
	return func(r *request) error {
		view := signInView{localPath(r.URL.Query().Get("next")), r.event.Server.Signup == config.Open, r.event.Server.OIDC, minPassword}
		if template == "signup" && !view.Signup {
			return errClosedSignup
		}
		return s.show(r, page{Template: template, Title: title, Body: view})
	}
}

func (s *Server) signIn(r *request) error {
	name, password := strings.Join(strings.Fields(r.PostForm.Get("name")), " "), r.PostForm.Get("password")
	account, err := s.accountOfToken(name, strings.TrimSpace(password))
	if account == nil && err == nil {
		account, err = s.accountOfPassword(r, name, password)
	}
	if err != nil {
		return err
	}
	return s.startSession(r, account, r.PostForm.Get("next"))
}

func (s *Server) accountOfPassword(r *request, name, password string) (*Account, error) {
	succeeded, err := s.attempt(r, name)
	if err != nil {
		return nil, err
	}
	account, err := s.db.findAccount("a.folded = ?", disk.Fold(name))
	if err != nil {
		return nil, err
	} else if account == nil {
		account = &Account{}
	}
	if !passwordMatches(password, account.passwordHash) {
		return nil, refuse(http.StatusUnauthorized, "The name or the password is wrong. If you lost it, ask the organizer for a new sign-in link.")
	}
	succeeded()
	return account, nil
}

// followLink asks first where another site sent the browser here, or another
// person is signed in: a rival could otherwise have someone upload into the rival's account.
func (s *Server) followLink(r *request) error {
	account, err := s.db.findAccount("a.link_hash = ?", hashSecret(r.PathValue("secret")))
	if err != nil {
		return err
	} else if account == nil {
		if _, err := s.attempt(r, ""); err != nil {
			return err
		}
		return refuse(http.StatusNotFound, "This sign-in link is not valid, or was replaced. Ask the organizer for a new one.")
	}
	if time.Now().After(account.linkExpires) {
		if r.account != nil && r.account.id == account.id {
			return r.redirect("/")
		}
		if account.Organizer {
			return refuse(http.StatusGone, "This sign-in link has expired. Sign in with your password or your token, or run `podium accounts reset %s` in the event's folder for a new link.", human.ShellCommand(account.Name))
		}
		return refuse(http.StatusGone, "This sign-in link has expired. Sign in with your password or your token, or ask the organizer for a new link.")
	}
	from := r.Header.Get("Sec-Fetch-Site")
	if r.Method != http.MethodPost && (from != "" && from != "none" || r.account != nil && r.account.id != account.id) {
		return s.show(r, page{Template: "link", Title: "Sign in", Body: account.Name})
	}
	if err := s.db.useLink(account); err != nil {
		return err
	}
	return s.startSession(r, account, "/")
}

var errClosedSignup = refuse(http.StatusForbidden, "This contest takes no registrations. Ask the organizer for a sign-in link.")

func (s *Server) signUp(r *request) error {
	if r.event.Server.Signup != config.Open {
		return errClosedSignup
	}
	if _, err := s.signups.take(r.address, time.Now()); err != nil {
		return err
	}
	hash, err := newPasswordHash(r.PostForm.Get("password"))
	if err != nil {
		return err
	}
	account := &Account{Name: r.PostForm.Get("name"), passwordHash: hash}
	if err := s.register(account); err != nil {
		return err
	}
	return s.startSession(r, account, r.PostForm.Get("next"))
}

// register makes an account under a name that its owner chose.
func (s *Server) register(account *Account) (err error) {
	s.naming.Lock()
	defer s.naming.Unlock()
	if account.Name, err = s.chooseName(account.Name); err != nil {
		return err
	}
	return s.db.change(func(tx *sql.Tx) error { return insertAccount(tx, account) })
}

func (s *Server) signOut(r *request) error {
	if err := s.db.exec("DELETE FROM sessions WHERE hash = ?", hashSecret(s.cookie(r, "session"))); err != nil {
		return err
	}
	s.setCookie(r, "session", "", -time.Second)
	return r.redirect("/signin")
}
