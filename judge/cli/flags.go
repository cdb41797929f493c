package cli

import (
	"errors"
	"flag"
	"math/big"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/podium/podium/judge/internal/human"
)

// flagsFirst reorders a command line into command, flags, arguments. The library
// would silently take a flag after an argument for another argument.
func flagsFirst(app *cli.App, args []string) []string {
	valued := map[string]bool{}
	noteValuedFlags(app.Commands, valued)
	var path, flags, operands []string
	commands := app.Commands
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case len(arg) > 1 && arg[0] == '-':
			flags = append(flags, arg)
			if valued[strings.TrimLeft(arg, "-")] {
				if i++; i == len(args) {
					return slices.Concat(path, flags) // the library reports the missing value
				}
				flags = append(flags, args[i])
			}
		default:
			at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(arg) })
			if at < 0 || len(operands) > 0 {
				operands = append(operands, arg)
				break
			}
			path, commands = append(path, arg), commands[at].Subcommands
			if len(commands) == 0 {
				clear(valued)
				noteValuedFlags([]*cli.Command{find(app.Commands, path)}, valued)
			}
		}
	}
	switch {
	case len(commands) > 0 && len(operands) > 0: // `help`, or an unknown command
		return slices.Concat(path, operands)
	case slices.Contains(flags, "--help") || slices.Contains(flags, "-h"):
		return append(path, "--help")
	case len(operands) > 0:
		flags = append(flags, "--")
	}
	return slices.Concat(path, flags, operands)
}

func find(commands []*cli.Command, path []string) *cli.Command {
	command := commands[slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(path[0]) })]
	if len(path) > 1 {
		return find(command.Subcommands, path[1:])
	}
	return command
}

func noteValuedFlags(commands []*cli.Command, valued map[string]bool) {
	for _, command := range commands {
		for _, defined := range command.Flags {
			if f, ok := defined.(cli.DocGenerationFlag); ok && f.TakesValue() {
				for _, name := range f.Names() {
					valued[name] = true
				}
			}
		}
		noteValuedFlags(command.Subcommands, valued)
	}
}

// The library reads numbers as Go source does, where 010 is 8, whatever a flag's Base
// says. All flags that take a whole number are therefore of these two types.
type (
	decimalIntFlag    struct{ cli.IntFlag }
	decimalUint64Flag struct{ cli.Uint64Flag }
)

func intFlag(name string, value int, usage string) *decimalIntFlag {
	return &decimalIntFlag{cli.IntFlag{Name: name, Value: value, Usage: usage, Base: 10}}
}

func seedFlag() *decimalUint64Flag {
	return &decimalUint64Flag{cli.Uint64Flag{Name: "seed", Value: 1, Usage: "the random seed `S`, which gives the same result on every machine", Base: 10}}
}

func (f *decimalIntFlag) Apply(set *flag.FlagSet) error {
	return applyDecimal(&f.IntFlag, set, "a whole number")
}

func (f *decimalUint64Flag) Apply(set *flag.FlagSet) error {
	return applyDecimal(&f.Uint64Flag, set, "a whole number from 0")
}

func applyDecimal(f cli.Flag, set *flag.FlagSet, expected string) error {
	if err := f.Apply(set); err != nil {
		return err
	}
	for _, name := range f.Names() {
		defined := set.Lookup(name)
		defined.Value = &decimalValue{defined.Value.(flag.Getter), expected}
	}
	return nil
}

// A decimalValue hands a number on without its leading zeros.
type decimalValue struct {
	flag.Getter
	expected string
}

func (v *decimalValue) Set(written string) error {
	number, ok := new(big.Int).SetString(written, 10)
	if ok && v.Getter.Set(number.String()) == nil {
		return nil
	}
	if ok && number.Sign() > 0 {
		return errors.New("the number is too large")
	}
	return errors.New("expected " + v.expected)
}

// String is also called on a zero value, by package flag.
func (v *decimalValue) String() string {
	if v.Getter == nil {
		return ""
	}
	return v.Getter.String()
}

// choiceFlag takes one of choices, the first by default.
func choiceFlag(name, usage string, choices ...string) *cli.StringFlag {
	return &cli.StringFlag{
		Name: name, Value: choices[0], Usage: usage + ": " + strings.Join(choices, ", "),
		Action: func(_ *cli.Context, value string) error {
			if slices.Contains(choices, value) {
				return nil
			}
			return badInput("--%s %q is not valid; %s", name, value, human.Suggest(value, choices))
		},
	}
}
