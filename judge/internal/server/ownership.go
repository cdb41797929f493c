package server

import (
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/disk"
)

// A team that the organizer named owns all versions under that name. One whose name a contestant
// chose owns only what came through the server, since the organizer may file anything under it.
// These statements take the folded name.
const (
	markChosen   = "INSERT OR REPLACE INTO settings VALUES ('chosen ' || ?, 'true')"
	unmarkChosen = "DELETE FROM settings WHERE key = 'chosen ' || ?"
)

// uploaded says that it came through the server. No command lists a version's people.
func (u *upload) uploaded() bool { return u.Trial || len(u.People) > 0 }

func (a *Account) owns(u *upload) bool {
	return strings.EqualFold(a.Team, u.Owner) && (!a.choseTeam || u.uploaded())
}

// filedUnder returns the versions that have the name of an account's team, and are not its own.
func (s *Server) filedUnder(a *Account) []upload {
	if !a.choseTeam {
		return nil
	}
	return s.uploads.of(a.Team, func(u *upload) bool { return !u.uploaded() && strings.EqualFold(a.Team, u.Owner) })
}

// handedIn says that an account's team has an entry.
func (s *Server) handedIn(a *Account) bool {
	if !a.choseTeam {
		return s.entryExists(a.Team)
	}
	return len(s.uploads.of(a.Team, func(u *upload) bool { return !u.Trial && a.owns(u) })) > 0
}

// decidedOn says that a name has a decision, or keys under `entries`.
func (u *setup) decidedOn(name string) bool {
	return slices.ContainsFunc(u.tasks, func(t *task) bool {
		_, found := t.Overrides[disk.Fold(name)]
		return found
	})
}

// nameClashes has a sentence for each team that chose a name under which the organizer has filed something.
func (s *Server) nameClashes() (problems []string, err error) {
	filed := map[string]bool{}
	for _, u := range s.uploads.where(func(u *upload) bool { return !u.uploaded() }) {
		filed[disk.Fold(u.Owner)] = true
	}
	if len(filed) == 0 {
		return nil, nil
	}
	accounts, err := s.db.Accounts()
	for _, account := range accounts {
		if name := disk.Fold(account.Team); account.choseTeam && filed[name] {
			delete(filed, name)
			problems = append(problems, "A team has chosen the name "+account.Team+", and an entry of that name came in another way. The team cannot read it. "+
				"If it is theirs, press Move beside "+account.Name+" on the tab People. If not, give the team or the entry another name.")
		}
	}
	return problems, err
}
