package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os/user"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/course"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/internal/server"
)

func init() {
	register("", func() *cli.Command {
		return &cli.Command{
			Name: "accounts", Usage: "add, list, reset and remove the accounts of `podium serve`",
			Description: examples("podium accounts add mapper", "podium accounts add --roster class.csv --format csv > links.csv"),
		}
	})
	format := func() cli.Flag { return choiceFlag("format", "the `FORMAT` of the output", "table", "json", "csv") }
	register("accounts", func() *cli.Command {
		return &cli.Command{
			Name: "add", ArgsUsage: "[NAME]", Usage: "make an account, and print its token and its sign-in link",
			Description: "The token and the link are shown only once. With --roster, people who already have an account\nare left out.\n\n" +
				examples("podium accounts add tutor --organizer", "podium accounts add --roster class.csv --format csv > links.csv"),
			Flags: []cli.Flag{
				configFlag(), format(),
				&cli.BoolFlag{Name: "organizer", Usage: "give the account an organizer's rights"},
				&cli.StringFlag{Name: "team", Usage: "put the account into the team `NAME`", DefaultText: "a team of its own"},
				&cli.StringFlag{Name: "mail", Usage: "the mail `ADDRESS` by which OpenID Connect finds the account"},
				&cli.StringFlag{Name: "roster", Usage: "make an account for each person in the roster `FILE`", TakesFile: true},
				&cli.BoolFlag{Name: "groups", Usage: "with --roster: make each of its groups a team"},
			},
			Action: withAccounts(addAccounts),
		}
	})
	register("accounts", func() *cli.Command {
		return &cli.Command{
			Name: "list", Usage: "list the accounts with their teams", Description: examples("podium accounts list --format json"),
			Flags: []cli.Flag{configFlag(), format()}, Action: withAccounts(listAccounts),
		}
	})
	register("accounts", func() *cli.Command {
		return &cli.Command{
			Name: "reset", ArgsUsage: "NAME", Usage: "replace an account's token and link, clear its password and sign it out",
			Description: examples("podium accounts reset organizer"), Flags: []cli.Flag{configFlag(), format()}, Action: withAccounts(resetAccount),
		}
	})
	register("accounts", func() *cli.Command {
		return &cli.Command{
			Name: "remove", ArgsUsage: "NAME", Usage: "delete an account, and keep its submissions",
			Description: examples("podium accounts remove mapper"), Flags: []cli.Flag{configFlag()}, Action: withAccounts(removeAccount),
		}
	})
}

func withAccounts(use func(*cli.Context, *server.Database) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		event, err := config.LoadHead(games.All, c.String("config"))
		if err != nil {
			return err
		}
		db, err := server.OpenDatabase(event)
		if err != nil {
			return err
		}
		return asBadInput(errors.Join(use(c, db), db.Close()))
	}
}

// logAct names the system's user as who acted.
func logAct(db *server.Database, what string) error {
	who := "command line"
	if current, err := user.Current(); err == nil {
		who = current.Username + " (command line)"
	}
	return db.Log(who, what)
}

func addAccounts(c *cli.Context, db *server.Database) error {
	if c.IsSet("roster") {
		return addRoster(c, db)
	} else if c.IsSet("groups") {
		return usage(c, "--groups needs --roster FILE")
	} else if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	made, err := db.Add(server.Account{Name: c.Args().First(), Organizer: c.Bool("organizer"), Team: c.String("team"), Mail: c.String("mail")})
	if err != nil {
		return err
	}
	return cmp.Or(printCredentials(c, made[0], made...), logAct(db, made[0].Added()))
}

func addRoster(c *cli.Context, db *server.Database) error {
	if c.NArg() > 0 || c.IsSet("organizer") || c.IsSet("team") || c.IsSet("mail") {
		return usage(c, "--roster cannot be combined with NAME, --organizer, --team or --mail")
	}
	roster, err := course.ReadRoster(c.String("roster"))
	if err != nil {
		return err
	}
	made, err := db.AddPeople(roster.List, c.Bool("groups"))
	if err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "Added %s; %d had one already.\n", report.Count(len(made), "account", "accounts"), len(roster.List)-len(made))
	return cmp.Or(printCredentials(c, made, made...), logAct(db, fmt.Sprintf("Added %d accounts from a roster", len(made))))
}

func printCredentials(c *cli.Context, whole any, all ...server.Credentials) error {
	var rows [][]string
	for _, made := range all {
		rows = append(rows, []string{made.Name, made.Mail, made.Token, made.Link})
	}
	return printRows(c, whole, []string{"Name", "Mail", "Token", "Link"}, rows)
}

// printRows prints a value as JSON, or else its rows.
func printRows(c *cli.Context, whole any, header []string, rows [][]string) error {
	switch c.String("format") {
	case "json":
		encoder := json.NewEncoder(c.App.Writer)
		encoder.SetIndent("", "  ")
		return encoder.Encode(whole)
	case "csv":
		return report.WriteCSV(c.App.Writer, append([][]string{header}, rows...))
	}
	return report.WriteTable(c.App.Writer, header, rows)
}

func listAccounts(c *cli.Context, db *server.Database) error {
	accounts, err := db.Accounts()
	if err := cmp.Or(wantArgs(c, 0, 0), err); err != nil {
		return err
	}
	if len(accounts) == 0 && c.String("format") == "table" {
		_, err := fmt.Fprintln(c.App.Writer, "There is no account yet. To make one: podium accounts add NAME")
		return err
	}
	var rows [][]string
	for _, account := range accounts {
		rows = append(rows, []string{account.Name, account.Team, strconv.FormatBool(account.Organizer), account.Mail})
	}
	return printRows(c, append([]server.Account{}, accounts...), []string{"Name", "Team", "Organizer", "Mail"}, rows)
}

func resetAccount(c *cli.Context, db *server.Database) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	made, err := db.Reset(c.Args().First())
	if err != nil {
		return err
	}
	return cmp.Or(printCredentials(c, made, made), logAct(db, "Reset the account "+made.Name))
}

func removeAccount(c *cli.Context, db *server.Database) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	name := c.Args().First()
	if err := db.Remove(name); err != nil {
		return err
	}
	fmt.Fprintf(c.App.Writer, "Removed %s. Its submissions are kept.\n", name)
	return logAct(db, "Removed the account "+name)
}
