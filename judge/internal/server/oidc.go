package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/podium/podium/judge/internal/config"
)

const (
	oidcCallback = "/oidc/callback"
	// oidcPatience bounds a call to the provider, and oidcVisit a person's stay there.
	oidcPatience = 15 * time.Second
	oidcVisit    = 15 * time.Minute
)

// oidcProviders remembers what issuers said of themselves. They are asked at the
// first sign-in, so that one which is down does not keep the server from starting.
type oidcProviders struct{ byIssuer sync.Map }

func (s *Server) oidcClient(r *request) (context.Context, *oidc.Provider, *oauth2.Config, error) {
	keys := r.event.Server.OIDC
	if keys == nil {
		return nil, nil, nil, errNotFound
	}
	ctx := oidc.ClientContext(r.Context(), &http.Client{Timeout: oidcPatience})
	known, found := s.providers.byIssuer.Load(keys.Issuer)
	if !found {
		provider, err := oidc.NewProvider(ctx, keys.Issuer)
		if err != nil {
			return nil, nil, nil, s.oidcFailed(keys, err)
		}
		known, _ = s.providers.byIssuer.LoadOrStore(keys.Issuer, provider)
	}
	provider := known.(*oidc.Provider)
	client := &oauth2.Config{
		ClientID: keys.ClientID, Endpoint: provider.Endpoint(), RedirectURL: s.url + oidcCallback,
		Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}
	if keys.SecretFile != "" {
		secret, err := os.ReadFile(keys.SecretFile)
		if err != nil {
			return nil, nil, nil, err
		}
		client.ClientSecret = strings.TrimSpace(string(secret))
	}
	return ctx, provider, client, nil
}

func (s *Server) oidcFailed(keys *config.OIDC, err error) error {
	s.Meter.Warn("signing in through %s: %q", keys.Issuer, err)
	return refuse(http.StatusBadGateway, "Signing in with %s failed. Try again, and tell the organizer if it keeps failing.", keys.Name)
}

func (s *Server) oidcStart(r *request) error {
	_, _, client, err := s.oidcClient(r)
	if err != nil {
		return err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	visit := url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "next": {localPath(r.URL.Query().Get("next"))}}
	s.setCookie(r, "oidc", visit.Encode(), oidcVisit)
	return r.redirect(client.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)))
}

func (s *Server) oidcFinish(r *request) error {
	ctx, provider, client, err := s.oidcClient(r)
	if err != nil {
		return err
	}
	keys, query := r.event.Server.OIDC, r.URL.Query()
	visit, _ := url.ParseQuery(s.cookie(r, "oidc")) // a damaged one has no state
	s.setCookie(r, "oidc", "", -time.Second)
	if state := visit.Get("state"); state == "" || state != query.Get("state") {
		return refuse(http.StatusBadRequest, "This sign-in took too long, or began in another browser. Sign in again.")
	}
	if query.Has("error") {
		return refuse(http.StatusForbidden, "%s did not sign you in (%s).", keys.Name, query.Get("error"))
	}
	token, err := client.Exchange(ctx, query.Get("code"), oauth2.VerifierOption(visit.Get("verifier")))
	if err != nil {
		return s.oidcFailed(keys, err)
	}
	raw, _ := token.Extra("id_token").(string)
	identity, err := provider.Verifier(&oidc.Config{ClientID: keys.ClientID}).Verify(ctx, raw)
	if err == nil && identity.Nonce != visit.Get("nonce") {
		err = errors.New("the token belongs to another sign-in")
	}
	claims := map[string]any{}
	if err == nil {
		err = identity.Claims(&claims)
	}
	if err != nil {
		return s.oidcFailed(keys, err)
	}
	// Some providers, Shibboleth among them, tell who it is only when they are asked.
	if claims[keys.Claim] == nil {
		if info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token)); err == nil && info.Subject == identity.Subject {
			_ = info.Claims(&claims) // what cannot be read stays unknown
		}
	}
	account, err := s.oidcAccount(keys, identity.Issuer+" "+identity.Subject, claims)
	if err != nil {
		return err
	}
	return s.startSession(r, account, visit.Get("next"))
}

// oidcAccount finds an account by the provider's subject. At a person's first
// sign-in it goes by the mail address or roster id that an organizer gave.
func (s *Server) oidcAccount(keys *config.OIDC, subject string, claims map[string]any) (*Account, error) {
	if account, err := s.db.findAccount("a.oidc_subject = ?", subject); account != nil || err != nil {
		return account, err
	}
	claim := func(name string) string { text, _ := claims[name].(string); return text }
	if known := claim(keys.Claim); known != "" && (keys.Claim != "email" || fmt.Sprint(claims["email_verified"]) == "true") {
		account, err := s.db.findAccount("a.oidc_subject IS NULL AND lower(?) IN (lower(a.mail), lower(a.person), lower(a.login))", known)
		if err != nil {
			return nil, err
		} else if account != nil {
			return account, s.db.exec("UPDATE accounts SET oidc_subject = ? WHERE id = ?", subject, account.id)
		}
	}
	if keys.Signup != config.Open {
		return nil, refuse(http.StatusForbidden, "%s knows you, but no account here has your confirmed %s %q. Ask the organizer to add you.", keys.Name, keys.Claim, claim(keys.Claim))
	}
	// A login is often a student number, which must not appear on the board.
	stem := nameFrom(claim("name"), "Contestant")
	for n, name := 2, stem; ; n, name = n+1, fmt.Sprint(stem, " ", n) {
		account := &Account{Name: name, FullName: cmp.Or(claim("name"), name), oidcSubject: subject}
		err := s.register(account)
		if refusal, refused := errors.AsType[*Refusal](err); !refused || refusal.Status != http.StatusConflict {
			return account, err
		}
	}
}
