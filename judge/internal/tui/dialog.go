package tui

import (
	"fmt"
	"os"
	"strings"

	"github.com/gdamore/tcell/v2"
)

// A Message is a sentence or two below the body.
type Message struct {
	Style tcell.Style
	Text  string
}

// A Dialog is a program's conversation with its user: a message until the next
// input, or a question that takes all input until it is answered.
type Dialog struct {
	message Message
	choices []Key
	prompt  *prompt
	done    bool
}

type prompt struct {
	label  string
	typed  []rune
	fresh  bool // typed is still the suggestion, which typing replaces
	accept func(answer string) error
}

// OwnDialog implements that part of [Program] for a type that embeds the dialog.
func (d *Dialog) OwnDialog() *Dialog { return d }

// Say shows a message.
func (d *Dialog) Say(style tcell.Style, format string, args ...any) {
	d.message = Message{style, fmt.Sprintf(format, args...)}
}

// Choose asks a question that one key answers. Esc withdraws it.
func (d *Dialog) Choose(question string, choices ...Key) {
	d.message = Message{Notice, question}
	d.choices = append(choices, Key{Names: "Esc", Brief: "cancel", Do: func() {}})
}

// Confirm asks before it does something.
func (d *Dialog) Confirm(question string, do func()) {
	d.Choose(question, Key{Names: "y Y", Brief: "yes", Do: do}, Key{Names: "n N", Brief: "no", Do: func() {}})
}

// Ask asks for a line of text. An error of accept is shown, and it asks again.
func (d *Dialog) Ask(label, suggestion string, accept func(answer string) error) {
	d.prompt = &prompt{label: label + ": ", typed: []rune(suggestion), fresh: true, accept: accept}
}

// AskFile asks where to write, and asks again before a file is replaced.
func (d *Dialog) AskFile(label, suggestion string, write func(path string)) {
	d.Ask(label, suggestion, func(path string) error {
		if _, err := os.Stat(path); err == nil {
			d.Confirm(path+" exists. Replace it?", func() { write(path) })
		} else {
			write(path)
		}
		return nil
	})
}

// Quit ends the program.
func (d *Dialog) Quit() { d.done = true }

// Done reports whether the program has quit.
func (d *Dialog) Done() bool { return d.done }

func (d *Dialog) asking() bool { return d.choices != nil || d.prompt != nil }

// keys returns those that answer the open question.
func (d *Dialog) keys() []Key {
	if d.prompt == nil {
		return d.choices
	}
	p := d.prompt
	return []Key{
		{Names: "Enter", Brief: "accept", Do: d.submit},
		{Names: "Esc", Brief: "cancel", Do: func() { d.prompt = nil }},
		{Names: "Ctrl+U", Brief: "clear", Do: func() { p.typed = nil }},
		{Names: "Backspace", Do: func() { p.typed, p.fresh = p.typed[:max(len(p.typed)-1, 0)], false }},
		{Names: "Right End", Do: func() { p.fresh = false }},
	}
}

// answer takes a key while a question is open. An answer may open the next one.
func (d *Dialog) answer(name string) {
	keys, before := d.keys(), *d
	d.message, d.choices = Message{}, nil
	if press(keys, name) {
		return
	}
	if d.prompt == nil {
		*d = before
		return
	}
	if name == "Space" {
		name = " "
	}
	if letter := []rune(name); len(letter) == 1 {
		if d.prompt.fresh {
			d.prompt.typed = nil
		}
		d.prompt.typed, d.prompt.fresh = append(d.prompt.typed, letter...), false
	}
}

func (d *Dialog) submit() {
	p := d.prompt
	d.prompt = nil
	answer := strings.TrimSpace(string(p.typed))
	if answer == "" {
		return
	}
	if err := p.accept(answer); err != nil {
		d.prompt, p.fresh = p, true
		d.Say(Bad, "%v", err)
	}
}
