package server

import (
	"cmp"
	"database/sql"
	"errors"
	"net/http"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/submission"
)

// Every account is in exactly one team, at first alone. A team's name is the
// name of its entry in each contest.

type team struct {
	id   int64
	Name string
}

// makeTeam returns the team of a name. One that has members is refused, unless it is to be joined.
func makeTeam(tx *sql.Tx, name string, join bool) (id int64, spelled string, err error) {
	if name, err = cleanName(name); err != nil {
		return 0, "", err
	}
	var members int
	err = tx.QueryRow("SELECT id, name, (SELECT count(*) FROM accounts WHERE team = teams.id) FROM teams WHERE folded = ?",
		disk.Fold(name)).Scan(&id, &spelled, &members)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		err = tx.QueryRow("INSERT INTO teams (name, folded) VALUES (?, ?) RETURNING id", name, disk.Fold(name)).Scan(&id)
		return id, name, err
	case err != nil:
		return 0, "", err
	case members > 0 && !join:
		return 0, "", nameTaken(name)
	case members == 0:
		// Whoever was invited by its former members is not invited by the new one.
		_, err = tx.Exec("UPDATE teams SET invitation_hash = NULL WHERE id = ?", id)
	}
	return id, spelled, err
}

// teamExists also knows a team that all have left, whose questions and trials are still its own.
func (db *Database) teamExists(name string) (exists bool, err error) {
	err = db.sql.QueryRow("SELECT EXISTS (SELECT 1 FROM teams WHERE folded = ?)", disk.Fold(name)).Scan(&exists)
	return exists, err
}

func (db *Database) members(teamID int64) ([]Account, error) {
	return rows(db, accountFields, accountQuery+"WHERE a.team = ? ORDER BY a.id", teamID)
}

// authorsOf returns the names of a team's members, and their ids in the roster.
func authorsOf(members []Account) (authors, people []string) {
	for _, member := range members {
		if !member.Organizer {
			authors, people = append(authors, cmp.Or(member.FullName, member.Name)), append(people, member.Person)
		}
	}
	return authors, people
}

// credit makes the present members of teams the authors of what those have handed in. An entry that all have left keeps its last authors.
func (db *Database) credit(round string, teamIDs ...int64) error {
	for _, id := range teamIDs {
		members, err := db.members(id)
		if authors, people := authorsOf(members); len(authors) > 0 {
			err = submission.Credit(db.event, round, members[0].Team, authors, people)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// invite returns the secret of a new invitation, which ends the last one.
func (db *Database) invite(teamID int64) (string, error) {
	secret, hash := newSecret()
	return secret, db.exec("UPDATE teams SET invitation_hash = ? WHERE id = ?", hash, teamID)
}

func (db *Database) invitingTeam(secret string) (team, error) {
	var t team
	err := db.sql.QueryRow("SELECT id, name FROM teams WHERE invitation_hash = ? AND id IN (SELECT team FROM accounts)", hashSecret(secret)).Scan(&t.id, &t.Name)
	if errors.Is(err, sql.ErrNoRows) {
		err = refuse(http.StatusNotFound, "This invitation is no longer valid. Ask the team for a new link.")
	}
	return t, err
}

// join moves an account into a team of fewer than most members. A most of 0 allows any number.
func (db *Database) join(account *Account, t team, most int) error {
	return db.change(func(tx *sql.Tx) error { return setTeam(tx, account, t, most) })
}

// move is join for the team of a name, which is made if there is none.
func (db *Database) move(account *Account, name string, join bool, most int) error {
	return db.change(func(tx *sql.Tx) error {
		id, name, err := makeTeam(tx, name, join)
		if err != nil {
			return err
		}
		return setTeam(tx, account, team{id, name}, most)
	})
}

// setTeam ends the old team's invitation, which would let whoever leaves back in.
func setTeam(tx *sql.Tx, account *Account, t team, most int) error {
	var members int
	if err := tx.QueryRow("SELECT count(*) FROM accounts WHERE team = ?", t.id).Scan(&members); err != nil {
		return err
	}
	if most > 0 && members >= most && t.id != account.teamID {
		return refuse(http.StatusConflict, "The team %s is full: the most members that a team may have is %d.", t.Name, most)
	}
	_, err := tx.Exec("UPDATE teams SET invitation_hash = NULL WHERE id = ?1; UPDATE accounts SET team = ?2 WHERE id = ?3", account.teamID, t.id, account.id)
	return err
}

func (db *Database) renameTeam(account *Account, name string) error {
	return db.exec("UPDATE teams SET name = ?, folded = ? WHERE id = ?", name, disk.Fold(name), account.teamID)
}
