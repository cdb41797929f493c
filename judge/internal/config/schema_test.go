package config

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/podium/podium/docs"
	"github.com/podium/podium/judge/internal/games"
)

var update = flag.Bool("update", false, "rewrite docs/contests.schema.json")

const repository = "../../.."

func TestTheSchemaIsCurrent(t *testing.T) {
	want, err := json.MarshalIndent(eventSchema(), "", " ")
	if err != nil {
		t.Fatal(err)
	}
	if want = append(want, '\n'); *update {
		if err := os.WriteFile(filepath.Join(repository, "docs", docs.SchemaFile), want, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(docs.Schema, want) {
		t.Error("the schema is out of date; run: go test ./judge/internal/config -run Schema -update")
	}
}

// schemaCheck returns a function that checks the text of a contests.yaml, as an editor would.
func schemaCheck(t *testing.T) func(string) error {
	t.Helper()
	data, err := json.Marshal(eventSchema())
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(docs.SchemaFile, parsed); err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile(docs.SchemaFile)
	return func(content string) error {
		var value any
		if err := yaml.Unmarshal([]byte(content), &value); err != nil {
			return err
		}
		data, err := json.Marshal(value) // a date becomes text
		if err == nil {
			value, err = jsonschema.UnmarshalJSON(bytes.NewReader(data))
		}
		if err != nil {
			return err
		}
		return compiled.Validate(value)
	}
}

func TestTheSchemaAcceptsEveryEventOfTheRepository(t *testing.T) {
	check, events := schemaCheck(t), 0
	isEvent := regexp.MustCompile(`(?m)^contests:`)
	err := filepath.WalkDir(repository, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != DefaultFile && filepath.Ext(path) != ".txtar" {
			return err
		}
		data, err := os.ReadFile(path)
		archive := txtar.Parse(data)
		if entry.Name() == DefaultFile {
			events++
			if err := check(string(data)); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		for _, file := range archive.Files {
			if !isEvent.Match(file.Data) {
				continue
			}
			events++
			if refusal := check(string(file.Data)); refusal != nil {
				// A scenario may hold a mistake on purpose.
				dir := t.TempDir()
				if err := txtar.Write(archive, dir); err != nil {
					return err
				}
				if _, err := Load(games.All, filepath.Join(dir, file.Name)); err == nil {
					t.Errorf("%s: podium reads %s, but: %v", path, file.Name, refusal)
				}
			}
		}
		return err
	})
	if err != nil || events == 0 {
		t.Fatalf("found %d events: %v", events, err)
	}
}

func TestTheSchemaAcceptsTheManualsExamples(t *testing.T) {
	check := schemaCheck(t)
	pages, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no page: %v", err)
	}
	block := regexp.MustCompile("(?s)```yaml\n(.*?)```")
	for _, page := range append(pages, filepath.Join(repository, "README.md"), filepath.Join(repository, "CHANGELOG.md")) {
		data, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range block.FindAllStringSubmatch(string(data), -1) {
			// An example is a whole file, or some keys of the event, of a contest or of an entry.
			example := match[1]
			indented := strings.ReplaceAll("\n"+example, "\n", "\n      ")
			whole := check(example)
			if whole != nil && check(example+"contests: {hashi: }") != nil && check("contests:\n  hashi:"+indented) != nil &&
				check("contests:\n  hashi:\n    entry-defaults:"+indented) != nil {
				t.Errorf("%s:\n%s%v", page, example, whole)
			}
		}
	}
}

func TestTheSchemaAndPodiumRefuseTheSameMistakes(t *testing.T) {
	check := schemaCheck(t)
	for _, content := range []string{
		"title: No contest",
		"titel: Winter\ncontests: {hashi: }",
		"sandbox: strong\ncontests: {hashi: }",
		"contests: {speed: {}}",
		"contests: {speed: {game: chess}}",
		"contests: {hashi: {dedline: 2027-03-03}}",
		"contests: {hashi: {limits: {time: 5}}}",
		"contests: {hashi: {limits: {memory: 512}}}",
		"contests: {hashi: {limits: {step: 5s}}}",
		"contests: {hashi: {game: hamster, limits: {time: 5s}}}",
		"contests: {hamster: {inputs: [xy]}}",
		"contests: {hamster: {hidden: [generate: {count: 3, islands: 9}]}}",
		"contests: {hamster: {hidden: [generate: {width: 9}]}}",
		"contests: {hamster: {public: [generate: {count: 3}]}}",
		"contests: {hamster: {pass-mark: {score: 1, entry: mapper}}}",
		"contests: {hamster: {entries: {mapper: {expect: victory}}}}",
		"contests: {hamster: {rounds: {final: {game: hashi}}}}",
		"contests: {hamster: {rounds: {final: {max-team: two}}}}",
		"contests: {hashi: {checks: {style: {run: lint, per-finding: 20}}}}",
	} {
		if check(content) == nil {
			t.Errorf("the schema accepts %s", content)
		}
		if _, err := Parse(games.All, filepath.Join(t.TempDir(), DefaultFile), []byte(content)); err == nil {
			t.Errorf("podium accepts %s", content)
		}
	}
}

func TestTheManualNamesEveryKey(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md")) // the pattern is valid
	var manual []byte
	for _, page := range pages {
		data, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, data...)
	}
	for path := range keyDescriptions {
		key := path[strings.LastIndex(path, ".")+1:]
		if !regexp.MustCompile("`(--)?" + key + `\b|\b` + key + ":").Match(manual) {
			t.Errorf("no page of the manual has the key %s", key)
		}
	}
}
