package server

import "net/http"

// An access says who may call a route. What of its content they see is up to the handler.
type access int

const (
	anyone access = iota
	// spectators are those who are signed in, and everyone if the event is public.
	spectators
	members
	organizers
)

type route struct {
	pattern string
	access  access
	handle  func(*request) error
	// takesUpload leaves the body to the handler, in the place of the small limit of a form.
	takesUpload bool
}

func (s *Server) routes() (routes []route) {
	add := func(access access, handlers map[string]func(*request) error) {
		for pattern, handle := range handlers {
			routes = append(routes, route{pattern: pattern, access: access, handle: handle})
		}
	}
	add(anyone, map[string]func(*request) error{
		"/":                     func(*request) error { return errNotFound },
		"GET /assets/{name}":    serveAsset,
		"GET /healthz":          s.health,
		"GET /metrics":          s.metrics,
		"GET /manual/{page}":    s.manualPage,
		"GET /signin":           s.signInPage("signin", "Sign in"),
		"POST /signin":          s.signIn,
		"GET /signin/{secret}":  s.followLink,
		"POST /signin/{secret}": s.followLink,
		"GET /signup":           s.signInPage("signup", "Create an account"),
		"POST /signup":          s.signUp,
		"POST /signout":         s.signOut,
		"GET /oidc":             s.oidcStart,
		"GET " + oidcCallback:   s.oidcFinish,
	})
	add(spectators, map[string]func(*request) error{
		"GET /{$}":                                    s.tasksPage,
		"GET /updates":                                s.updates,
		"GET /contests/{contest}":                     s.taskPage,
		"GET /contests/{contest}/kit.zip":             s.kitFile,
		"GET /contests/{contest}/statement/{path...}": s.statementFile,
		"GET /board":                                  s.boardPage,
		"GET /board/{contest}":                        s.boardPage,
		"GET /board/{contest}/{entry}":                s.progressPage,
		"GET /results/{path...}":                      s.resultsFile,
	})
	add(members, map[string]func(*request) error{
		"GET /submissions/{id}":            s.uploadPage,
		"GET /submissions/{id}/runs/{run}": s.heavy(s.runPage),
		"GET /submissions/{id}/source":     s.withSource(s.sourcePage),
		"GET /submissions/{id}/source.zip": s.withSource(sourceArchive),
		"GET /team/submission/{id}":        s.uploadPage, // where DOMjudge's client says to look
		"GET /messages":                    s.messagesPage,
		"POST /messages":                   s.ask,
		"GET /account":                     s.accountPage,
		"POST /account/token":              s.newToken,
		"POST /account/password":           s.setPassword,
		"POST /team/invitation":            s.invite,
		"POST /team/name":                  s.changeTeam(s.renameTeam),
		"POST /team/leave":                 s.changeTeam(s.leaveTeam),
		"GET /join/{secret}":               s.invitationPage,
		"POST /join/{secret}":              s.changeTeam(s.joinTeam),
	})
	add(members, map[string]func(*request) error{
		"GET /api":                                         apiInformation,
		"GET /api/{$}":                                     apiInformation,
		"GET /api/submissions/{id}":                        s.getUpload,
		"GET /api/contests":                                s.api(apiContests),
		"GET /api/contests/{$}":                            s.api(apiContests),
		"GET /api/contests/{round}":                        s.api(apiContest),
		"GET /api/contests/{round}/{$}":                    s.api(apiContest),
		"GET /api/contests/{round}/access":                 s.api(apiAccess),
		"GET /api/contests/{round}/state":                  s.api(apiState),
		"GET /api/contests/{round}/scoreboard":             s.api(apiScoreboard),
		"GET /api/contests/{round}/event-feed":             s.eventFeed,
		"GET /api/contests/{round}/{collection}":           s.api(apiCollection),
		"GET /api/contests/{round}/{collection}/{id}":      s.api(apiCollection),
		"GET /api/contests/{round}/submissions/{id}/files": s.withSource(sourceArchive),
	})
	add(organizers, map[string]func(*request) error{
		"GET /organize":                     s.organizePage,
		"GET /organize/submissions":         s.submissionsPage,
		"GET /organize/people":              s.peoplePage,
		"POST /organize/people":             s.addPerson,
		"POST /organize/people/link":        s.resetPerson,
		"POST /organize/people/team":        s.movePerson,
		"GET /organize/decisions":           s.decisionsPage,
		"POST /organize/decisions":          s.decide,
		"GET /organize/grades":              s.gradesPage,
		"POST /organize/grades":             s.mark,
		"GET /organize/log":                 s.logPage,
		"POST /organize/messages":           s.announce,
		"POST /organize/messages/{id}":      s.answer,
		"POST /organize/retry":              s.retry,
		"POST /organize/preview":            s.previewRejudge,
		"POST /organize/rejudge":            s.rejudge,
		"POST /organize/seal":               s.seal,
		"POST /organize/close":              s.closeRound,
		"POST /organize/reopen":             s.reopenRound,
		"POST /organize/judge":              s.judgeRound,
		"GET /organize/projector":           s.projectorPage,
		"GET /organize/projector/{contest}": s.projectorPage,
		"POST /organize/thaw":               s.thaw,
		"POST /organize/publish":            s.publish,
		"POST /organize/reveal":             s.reveal,
	})
	return append(routes,
		route{"POST /contests/{contest}", members, s.uploadForm, true},
		route{"POST /api/submissions", members, s.postUpload, true},
		route{"POST /api/contests/{round}/submissions", members, s.postSubmission, true},
	)
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range s.routes() {
		mux.Handle(route.pattern, s.serve(route))
	}
	return mux
}
