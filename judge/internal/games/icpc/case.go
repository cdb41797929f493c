package icpc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/podium/podium/reference/text"
)

// A head opens a stored case, and states its format. Only a case with stand-ins
// has the second, so that all others keep the hashes that seals commit to.
const (
	caseHead    = "podium-case 1"
	standInHead = "podium-case 2"
)

// A testCase is all about one test case. As a file it is the line [caseHead], the
// settings as a line of JSON, and the parts, each after a line with its size and name.
type testCase struct {
	caseSettings
	Input, Answer []byte
	// Files are put into the entry's folder.
	Files map[string][]byte
	// StandIns are what entrants see in the place of the input or the answer, by their endings.
	StandIns map[string][]byte
}

// caseSettings are what a case takes from its groups and its own YAML file.
type caseSettings struct {
	Group         string    `json:"group"`
	Args          []string  `json:"args,omitempty"`
	ValidatorArgs []string  `json:"validator_args,omitempty"`
	Worth         scoreRule `json:"worth"`
	// Validator names the one of several output validators that judges the case. Otherwise all do.
	Validator      string   `json:"validator,omitempty"`
	VisualizerArgs []string `json:"visualizer_args,omitempty"`
	// Static says that the static validator judges the entry's sources, with ValidatorArgs, and nothing is run.
	Static bool `json:"static,omitempty"`
	// Hint is for an entrant who fails a case with full feedback.
	Hint string `json:"hint,omitempty"`
}

// The names of a case's parts.
const (
	inputPart   = "input"
	answerPart  = "answer"
	filePart    = "file "
	standInPart = "stand-in "
)

// Encode returns the case as a file.
func (c testCase) Encode() ([]byte, error) {
	settings, err := json.Marshal(c.caseSettings)
	const headroom = 4 << 10
	out := buffer(int64(len(c.Input) + len(c.Answer) + headroom))
	head := caseHead
	if len(c.StandIns) > 0 {
		head = standInHead
	}
	fmt.Fprintf(out, "%s\n%s\n", head, settings)
	part := func(name string, data []byte) {
		fmt.Fprintf(out, "== %d bytes: %s\n", len(data), name)
		out.Write(data)
		out.WriteByte('\n')
	}
	part(inputPart, c.Input)
	part(answerPart, c.Answer)
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		part(filePart+name, c.Files[name])
	}
	for _, ending := range slices.Sorted(maps.Keys(c.StandIns)) {
		part(standInPart+ending, c.StandIns[ending])
	}
	return out.Bytes(), err
}

// decodeCase reads what [testCase.Encode] wrote. The case shares the data's memory.
func decodeCase(data []byte) (testCase, error) {
	var c testCase
	newline := []byte("\n")
	head, rest, _ := bytes.Cut(data, newline)
	settings, rest, _ := bytes.Cut(rest, newline)
	if string(head) != caseHead && string(head) != standInHead || json.Unmarshal(settings, &c.caseSettings) != nil {
		return c, fmt.Errorf("expected the line %q and then the settings, as `podium reveal` writes them", caseHead)
	}
	for len(rest) > 0 {
		head, rest, _ = bytes.Cut(rest, newline)
		count, name, _ := strings.Cut(strings.TrimPrefix(string(head), "== "), " bytes: ")
		size, err := strconv.Atoi(count)
		if err != nil || size < 0 || size >= len(rest) || rest[size] != '\n' {
			return c, fmt.Errorf("the part %s does not have its stated size; were the line ends changed?", text.Quote(string(head)))
		}
		ending, isStandIn := strings.CutPrefix(name, standInPart)
		switch file, isFile := strings.CutPrefix(name, filePart); {
		case name == inputPart:
			c.Input = rest[:size:size]
		case name == answerPart:
			c.Answer = rest[:size:size]
		case isStandIn && slices.Contains(standInEndings, ending):
			c.StandIns = withPart(c.StandIns, ending, rest[:size:size])
		case isFile && fs.ValidPath(file):
			c.Files = withPart(c.Files, file, rest[:size:size])
		default:
			return c, fmt.Errorf("a case has no part %s", text.Quote(name))
		}
		rest = rest[size+1:]
	}
	if c.Input == nil || c.Answer == nil {
		return c, errors.New("a case needs an input and an answer")
	}
	return c, nil
}

func withPart(parts map[string][]byte, name string, data []byte) map[string][]byte {
	if parts == nil {
		parts = map[string][]byte{}
	}
	parts[name] = data
	return parts
}

// newCase returns the case of an input and an answer as they were saved.
func newCase(settings caseSettings, input, answer []byte) testCase {
	return testCase{caseSettings: settings, Input: clean(input), Answer: clean(answer)}
}

// clean undoes what Windows does to a text file, which the format forbids: a byte
// order mark, UTF-16, and CRLF on every line. Any other data stays as it is.
func clean(data []byte) []byte {
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(data, []byte(mark)) {
			if decoded := []byte(text.Decode(data)); isText(decoded) {
				data = decoded
			}
			break
		}
	}
	if lines := bytes.Count(data, []byte("\r\n")); lines > 0 && lines == bytes.Count(data, []byte("\n")) && !bytes.ContainsFunc(data, isControl) {
		return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data
}

// isText tells decoded text from other data. Nearly any two bytes are a letter in UTF-16, so some must be ASCII.
func isText(decoded []byte) bool {
	return len(decoded) == 0 || !bytes.ContainsFunc(decoded, isControl) && !bytes.ContainsRune(decoded, utf8.RuneError) &&
		bytes.ContainsFunc(decoded, func(r rune) bool { return r < utf8.RuneSelf })
}

func isControl(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }

// buffer returns one that takes size bytes without growing.
func buffer(size int64) *bytes.Buffer { return bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead)) }
