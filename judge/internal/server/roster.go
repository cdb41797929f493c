package server

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/disk"
)

// AddPeople makes an account for each person of a roster who has none. It is named
// for the person, since an id or a login must never reach the board. With groups, each group is a team.
func (db *Database) AddPeople(people []course.Person, groups bool) ([]Credentials, error) {
	existing, err := db.Accounts()
	if err != nil {
		return nil, err
	}
	teams, err := rows(db, func(name *string) []any { return []any{name} }, "SELECT folded FROM teams")
	if err != nil {
		return nil, err
	}
	taken, known := map[string]bool{}, map[string]bool{}
	for _, team := range teams {
		taken[team] = true
	}
	for _, account := range existing {
		taken[disk.Fold(account.Name)], known["id "+account.Person], known["mail "+strings.ToLower(account.Mail)] = true, true, account.Mail != ""
	}
	var accounts []Account
	for _, person := range people {
		if known["id "+person.ID()] || known["mail "+strings.ToLower(person.Email)] {
			continue
		}
		account := Account{FullName: person.Name, Mail: person.Email, Person: person.ID(), login: person.Login}
		stem := nameFrom(person.Name, "Student")
		account.Name = stem
		for n := 2; taken[disk.Fold(account.Name)]; n++ {
			account.Name = fmt.Sprint(stem, " ", n)
		}
		if groups && person.Group != "" {
			if account.Team, err = cleanName(nameFrom(person.Group, "")); err != nil {
				return nil, err
			}
		}
		taken[disk.Fold(account.Name)], accounts = true, append(accounts, account)
	}
	return db.Add(accounts...)
}

// nameFrom turns a person's name into one that an account can have, with room for a number after it.
func nameFrom(text, otherwise string) string {
	const longest = 90
	text = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) {
			return ' '
		}
		return r
	}, text)
	name, _ := cleanName(strings.Trim(strings.ToValidUTF8(text[:min(len(text), longest)], ""), " .")) // what is no name is empty
	return cmp.Or(name, otherwise)
}
