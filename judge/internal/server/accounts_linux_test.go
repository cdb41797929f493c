package server

import (
	"bytes"
	"html"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"
)

func TestSignupIsClosedUnlessOpenedAndTakesNoEntrysName(t *testing.T) {
	s := newSite(t, eventFile("", ""), map[string]string{"submissions/sum/Model/main.sh": adder})
	member := s.visitor()
	member.post("/signup", "name", "member", "password", "long enough").want(http.StatusForbidden, "no registrations")
	member.get("/board").want(http.StatusOK, "<h1>Sign in</h1>")

	s.write("contests.yaml", eventFile("signup: open", ""))
	member.sees("/board", "Model")
	for name, want := range map[string]int{"model": http.StatusConflict, "ORGANIZER": http.StatusConflict, "../up": http.StatusBadRequest, " ": http.StatusBadRequest} {
		member.post("/signup", "name", name, "password", "long enough").want(want)
	}
	member.post("/signup", "name", "member", "password", "short").want(http.StatusBadRequest, "8 characters")
	member.post("/signup", "name", "member", "password", "long enough").want(http.StatusOK, "Spring contest")
	member.post("/signout").want(http.StatusOK)
	member.get("/api/contests").want(http.StatusUnauthorized)
	member.post("/signin", "name", "Member", "password", "long enough", "next", "/account").want(http.StatusOK, "<h1>member</h1>")
	member.post("/account/password", "current", "wrong", "password", "another one").want(http.StatusUnauthorized)
	member.post("/account/password", "current", "long enough", "password", "another one").want(http.StatusOK, "Your password is set")
}

func TestFailedSignInsAreLimitedAndLockNobodyOut(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	owner, forgetful := s.contestant("owner"), s.visitor()
	for range maxAttemptsByName {
		forgetful.post("/signin", "name", "owner", "password", "a wrong one").want(http.StatusUnauthorized)
	}
	forgetful.post("/signin", "name", "owner", "password", "a wrong one").want(http.StatusTooManyRequests, "the limit is 10 in 10 minutes")
	forgetful.post("/signin", "name", "owner", "password", owner.Token).want(http.StatusOK)
	s.visitor().get(owner.Link).want(http.StatusOK)
}

func TestOnlyHashesAreStoredAndAResetEndsEverything(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	owner, program := s.contestant("owner"), s.visitor()
	owner.post("/account/password", "password", "a password in the clear").want(http.StatusOK)
	invitation := owner.post("/team/invitation").between("/join/", `"`)
	secrets := []string{owner.Token, filepath.Base(owner.Link), invitation, "a password in the clear", owner.client.Jar.Cookies(owner.request("GET", "/", "", nil).URL)[0].Value}
	files, _ := filepath.Glob(filepath.Join(s.dir, "private", "server", "server.db*")) // the pattern is valid
	for _, file := range files {
		// Another process reads it, since closing the file here would drop this one's locks on it.
		data, err := exec.Command("cat", file).Output()
		s.check(err)
		for _, secret := range secrets {
			if bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s holds the secret %s", file, secret)
			}
		}
	}

	program.header.Set("Authorization", "Bearer "+owner.Token)
	program.get("/api/contests").want(http.StatusOK)
	made, err := s.db.Reset("Owner")
	s.check(err)
	program.get("/api/contests").want(http.StatusUnauthorized)
	owner.get("/api/contests").want(http.StatusUnauthorized)
	owner.get(owner.Link).want(http.StatusNotFound)
	owner.post("/signin", "name", "owner", "password", "a password in the clear").want(http.StatusUnauthorized)
	owner.get(made.Link).want(http.StatusOK)
	s.check(s.db.Remove("owner"))
	owner.get("/api/contests").want(http.StatusUnauthorized)
}

// age moves the ends of all links and sessions closer, as if some time had passed.
func (s *site) age(by time.Duration) {
	s.Helper()
	s.check(s.db.exec("UPDATE accounts SET link_expires = link_expires - ?1; UPDATE sessions SET expires = expires - ?1", by.Milliseconds()))
}

func TestALinkExpiresAfterItsUseAndLocksNobodyOut(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	regular, careful, absent := s.contestant("regular"), s.contestant("careful"), s.contestant("absent")
	unused, err := s.db.Add(Account{Name: "latecomer"}, Account{Name: "never"})
	s.check(err)
	regular.get("/").lacks("Set a password")
	s.organizer.get("/").want(http.StatusOK, "Your sign-in link works until", "Set a password")
	careful.post("/account/password", "password", "long enough").want(http.StatusOK).lacks("link works until")
	s.visitor().get(careful.Link).want(http.StatusGone)

	s.age(25 * day)
	s.visitor().get(s.organizer.Link).want(http.StatusGone, "your password or your token", "podium accounts reset organizer")
	s.organizer.get(s.organizer.Link).want(http.StatusOK, "Organize", "link has expired")
	s.visitor().get(regular.Link).want(http.StatusOK, "Set a password")
	if page := regular.get("/account").want(http.StatusOK, "<h1>regular</h1>"); len(page.Cookies()) != 1 {
		t.Error("the browser would drop a session that the server has renewed")
	}

	s.age(25 * day)
	s.visitor().get(regular.Link).want(http.StatusGone)
	s.visitor().post(regular.Link).want(http.StatusGone)
	regular.get("/account").want(http.StatusOK, "<h1>regular</h1>")
	absent.get("/account").want(http.StatusOK, "<h1>Sign in</h1>")
	absent.post("/signin", "name", "absent", "password", absent.Token).want(http.StatusOK, "Set a password")
	s.visitor().get(unused[0].Link).want(http.StatusOK, "Account")

	s.age(131 * day)
	s.visitor().get(unused[1].Link).want(http.StatusGone)
	renewed, err := s.db.Reset("never")
	s.check(err)
	s.visitor().get(renewed.Link).want(http.StatusOK, "Account")
}

func TestALinkFromElsewhereAsksBeforeItSignsIn(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	one, other := s.contestant("one"), s.contestant("other")
	one.get(other.Link).want(http.StatusOK, "Go on only if this is you")
	one.get("/account").want(http.StatusOK, "<h1>one</h1>")
	led := s.visitor()
	led.header.Set("Sec-Fetch-Site", "cross-site")
	led.get(other.Link).want(http.StatusOK, "Go on only if this is you")
	led.header.Del("Sec-Fetch-Site")
	led.get("/api/contests").want(http.StatusUnauthorized)
	led.post(other.Link).want(http.StatusOK, "Account")
}

func TestATeamFormsByInvitationUpToItsLimit(t *testing.T) {
	s := newSite(t, eventFile("", "max-team: 2"))
	first, second, third, loner := s.contestant("first"), s.contestant("second"), s.contestant("third"), s.contestant("loner")
	trial := first.judged(adder, "try", "true")
	first.post("/team/name", "name", "Third").want(http.StatusConflict, "taken")
	first.post("/team/name", "name", "The adders").want(http.StatusOK, "Team The adders")
	link := "/join/" + first.post("/team/invitation").between("/join/", `"`)
	loner.judged(adder)
	loner.post(link).want(http.StatusConflict, "You have handed in")
	second.get(link).want(http.StatusOK, "Join The adders")
	second.post(link).want(http.StatusOK, "Team The adders")
	third.post(link).want(http.StatusConflict, "is full")

	told := second.judged(adder)
	if told.Entry != "The adders" || strings.Join(told.Standing.Authors, " ") != "first second" {
		t.Errorf("handed in as %s by %v", told.Entry, told.Standing.Authors)
	}
	first.get("/submissions/"+told.ID+"/source").want(http.StatusOK, "read a b")
	second.get("/submissions/" + trial.ID).want(http.StatusOK)
	second.post("/team/leave", "name", "spy").want(http.StatusConflict)
	s.organizer.post("/organize/people/team", "name", "second", "team", "second").want(http.StatusOK)
	second.get("/submissions/" + told.ID).want(http.StatusNotFound)
	second.post(link).want(http.StatusNotFound, "no longer valid")
}

func TestAnAnswerIsForItsTeamUnlessItIsPublic(t *testing.T) {
	s := newSite(t, eventFile("", ""))
	asker, other := s.contestant("curious"), s.contestant("other")
	asker.post("/messages", "contest", "sum", "text", "May numbers be negative?").want(http.StatusOK, "Not answered yet")
	asker.post("/messages", "text", strings.Repeat("x", maxMessage+1)).want(http.StatusRequestEntityTooLarge)
	s.organizer.get("/").want(http.StatusOK, "Open question")
	s.organizer.post("/organize/messages/1", "text", "They may not.").want(http.StatusOK)
	asker.get("/").want(http.StatusOK, "They may not.")
	other.get("/messages").lacks("negative", "They may not.")
	s.organizer.post("/organize/messages/1", "text", "They may not.", "public", "on").want(http.StatusOK)
	other.get("/messages").want(http.StatusOK, "negative", "They may not.").lacks("curious")
	for range maxOpenQuestions {
		other.post("/messages", "text", "Why?").want(http.StatusOK)
	}
	other.post("/messages", "text", "Why?").want(http.StatusTooManyRequests)
}

func TestOpenIDConnectSignsInThoseOnTheListOrAllIfOpen(t *testing.T) {
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = provider.Shutdown() }()
	keys := "oidc: {name: Campus, issuer: '" + provider.Issuer() + "', client-id: '" + provider.ClientID + "', client-secret-file: private/oidc"
	s := newSite(t, eventFile(keys+"}", ""), map[string]string{"private/oidc": provider.ClientSecret + "\n"})
	_, err = s.db.Add(Account{Name: "Student 1", Mail: "One@example.org"})
	s.check(err)
	signIn := func(subject, mail string, verified bool) answer {
		provider.QueueUser(&mockoidc.MockUser{Subject: subject, Email: mail, EmailVerified: verified, PreferredUsername: "s1234567"})
		v := s.visitor()
		return v.get(html.UnescapeString("/oidc" + v.get("/account").want(http.StatusOK, "Sign in with Campus").between(`href="/oidc`, `"`)))
	}
	signIn("impostor", "one@example.org", false).want(http.StatusForbidden)
	signIn("stranger", "two@example.org", true).want(http.StatusForbidden, "Ask the organizer")
	signIn("first", "one@example.org", true).want(http.StatusOK, "<h1>Student 1</h1>")
	signIn("first", "renamed@example.org", true).want(http.StatusOK, "<h1>Student 1</h1>")
	signIn("heir", "one@example.org", true).want(http.StatusForbidden)
	s.visitor().get(oidcCallback+"?code=x&state=").want(http.StatusBadRequest, "another browser")

	s.write("contests.yaml", strings.Replace(eventFile(keys+", signup: open}", ""), "Spring", "Open", 1))
	s.organizer.sees("/", "Open contest")
	signIn("stranger", "two@example.org", true).want(http.StatusOK, "<h1>Contestant</h1>").lacks("s1234567")
	signIn("another", "three@example.org", true).want(http.StatusOK, "<h1>Contestant 2</h1>")
}
