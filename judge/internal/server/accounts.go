package server

import (
	"cmp"
	"database/sql"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/podium/podium/judge/internal/disk"
	"github.com/podium/podium/judge/internal/human"
)

// An Account is one person who can sign in.
type Account struct {
	Name      string `json:"name"`
	Organizer bool   `json:"organizer"`
	// Team is the name under which the person hands in. It starts as the account's own.
	Team     string `json:"team"`
	FullName string `json:"full_name,omitempty"`
	// Mail and Person, the id in the roster, are given by an organizer and shown to nobody else.
	Mail   string `json:"mail,omitempty"`
	Person string `json:"-"`

	id, teamID   int64
	login        string
	passwordHash string
	oidcSubject  string
	linkExpires  time.Time
	// choseTeam says that a contestant chose the team's name.
	choseTeam bool
}

// Credentials are an account with its secrets, which are known only when they are made.
type Credentials struct {
	Account
	Token string `json:"token"`
	Link  string `json:"link"`
}

// Added words the making of an account for the log.
func (c Credentials) Added() string {
	if c.Organizer {
		return "Added the organizer " + c.Name
	}
	return "Added the account " + c.Name
}

const accountQuery = `SELECT a.id, a.name, a.organizer, t.id, t.name, a.full_name, a.mail, a.person,
	coalesce(a.password_hash, ''), coalesce(a.oidc_subject, ''), a.link_expires,
	EXISTS (SELECT 1 FROM settings WHERE key = 'chosen ' || t.folded) FROM accounts a JOIN teams t ON t.id = a.team `

func accountFields(a *Account) []any {
	return []any{&a.id, &a.Name, &a.Organizer, &a.teamID, &a.Team, &a.FullName, &a.Mail, &a.Person, &a.passwordHash, &a.oidcSubject, timeColumn{&a.linkExpires}, &a.choseTeam}
}

// Accounts lists all accounts by name.
func (db *Database) Accounts() ([]Account, error) {
	return rows(db, accountFields, accountQuery+"ORDER BY a.folded")
}

// findAccount returns nil unless exactly one account meets the condition.
func (db *Database) findAccount(condition string, args ...any) (*Account, error) {
	found, err := rows(db, accountFields, accountQuery+"WHERE "+condition, args...)
	if len(found) != 1 {
		return nil, err
	}
	return &found[0], err
}

func (db *Database) account(name string) (*Account, error) {
	if account, err := db.findAccount("a.folded = ?", disk.Fold(name)); account != nil || err != nil {
		return account, err
	}
	all, err := db.Accounts()
	var names []string
	for _, account := range all {
		names = append(names, account.Name)
	}
	if len(names) == 0 {
		return nil, cmp.Or(err, refuse(http.StatusNotFound, "There is no account yet."))
	}
	return nil, refuse(http.StatusNotFound, "There is no account %q; %s", name, human.Suggest(name, names))
}

// cleanName returns the name of an account or a team as it is stored. It may become that of an entry's folder.
func cleanName(name string) (string, error) {
	name = norm.NFC.String(strings.Join(strings.Fields(name), " "))
	if disk.CheckName(name) != nil {
		return "", refuse(http.StatusBadRequest, "%q cannot be a name. Use up to 100 letters, digits, spaces and dashes.", name)
	}
	return name, nil
}

// Add makes all of the accounts, or none. One that names a team joins it.
func (db *Database) Add(accounts ...Account) ([]Credentials, error) {
	base, err := db.URL()
	if err != nil {
		return nil, err
	}
	made := make([]Credentials, len(accounts))
	existing, err := rows(db, func(id *int64) []any { return []any{id} }, "SELECT id FROM teams")
	if err != nil {
		return nil, err
	}
	err = db.change(func(tx *sql.Tx) error {
		for i, account := range accounts {
			if err := insertAccount(tx, &account); err != nil {
				return err
			}
			if accounts[i].Team == "" {
				if _, err := tx.Exec(unmarkChosen, disk.Fold(account.Team)); err != nil {
					return err
				}
			}
			if made[i], err = issue(tx, account, base); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	joined := slices.DeleteFunc(existing, func(id int64) bool {
		return !slices.ContainsFunc(made, func(c Credentials) bool { return c.teamID == id })
	})
	return made, db.credit(db.event.Round, joined...)
}

func insertAccount(tx *sql.Tx, a *Account) (err error) {
	if a.Name, err = cleanName(a.Name); err != nil {
		return err
	}
	var taken bool
	if err := tx.QueryRow("SELECT EXISTS (SELECT 1 FROM accounts WHERE folded = ?)", disk.Fold(a.Name)).Scan(&taken); err != nil {
		return err
	} else if taken {
		return nameTaken(a.Name)
	}
	if a.teamID, a.Team, err = makeTeam(tx, cmp.Or(a.Team, a.Name), a.Team != ""); err != nil {
		return err
	}
	return tx.QueryRow(`INSERT INTO accounts (name, folded, organizer, team, full_name, mail, person, login, password_hash, oidc_subject)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), nullif(?, '')) RETURNING id`,
		a.Name, disk.Fold(a.Name), a.Organizer, a.teamID, a.FullName, a.Mail, a.Person, a.login, a.passwordHash, a.oidcSubject).Scan(&a.id)
}

func nameTaken(name string) error {
	return refuse(http.StatusConflict, "The name %q is taken. Choose another.", name)
}

// issue gives an account a new token and a new link.
func issue(tx *sql.Tx, account Account, base string) (Credentials, error) {
	token, tokenHash := newSecret()
	link, linkHash := newSecret()
	_, err := tx.Exec("UPDATE accounts SET token_hash = ?, link_hash = ?, link_expires = ? WHERE id = ?",
		tokenHash, linkHash, time.Now().Add(unusedLinkLife).UnixMilli(), account.id)
	return Credentials{account, token, base + "/signin/" + link}, err
}

// Reset replaces an account's token and link, forgets its password and ends its sessions.
func (db *Database) Reset(name string) (made Credentials, err error) {
	account, err := db.account(name)
	if err != nil {
		return made, err
	}
	base, err := db.URL()
	if err != nil {
		return made, err
	}
	err = db.change(func(tx *sql.Tx) error {
		_, err := tx.Exec("DELETE FROM sessions WHERE account = ?1; UPDATE accounts SET password_hash = NULL WHERE id = ?1", account.id)
		if err == nil {
			made, err = issue(tx, *account, base)
		}
		return err
	})
	return made, err
}

// Remove deletes an account. What its team handed in stays.
func (db *Database) Remove(name string) error {
	account, err := db.account(name)
	if err != nil {
		return err
	}
	return db.exec("DELETE FROM accounts WHERE id = ?", account.id)
}

// URL is the address under which the server last ran.
func (db *Database) URL() (string, error) {
	base := "http://" + DefaultAddress
	err := db.setting("url", &base)
	return base, err
}

// setURL writes only a change, so that a server can start on a full disk.
func (db *Database) setURL(url string) error {
	if old, err := db.URL(); err != nil || old == url {
		return err
	}
	return db.setSetting("url", url)
}
