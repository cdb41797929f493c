package setup

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/podium/podium/docs"
	"github.com/podium/podium/judge/internal/config"
	"github.com/podium/podium/judge/internal/games"
	"github.com/podium/podium/judge/internal/sandbox"
)

func TestANewEventMeetsItsOwnCopyOfTheSchema(t *testing.T) {
	for _, kind := range append([]string{"games", "course"}, PackageTypes...) {
		dir, options := t.TempDir(), InitOptions{Games: games.All, Sandbox: sandbox.Full, Type: kind, Language: "go"}
		var err error
		switch kind {
		case "games":
			err = InitEvent(dir, options)
		case "course":
			err = InitCourse(dir)
		default:
			_, err = InitPackage(dir, "task", options)
		}
		if err != nil {
			t.Fatal(err)
		}
		schema, err := jsonschema.NewCompiler().Compile(filepath.Join(dir, docs.SchemaFile))
		if err != nil {
			t.Fatal(err)
		}
		data, err := os.ReadFile(filepath.Join(dir, config.DefaultFile))
		var event any
		if err == nil {
			err = yaml.Unmarshal(data, &event)
		}
		if err == nil {
			err = schema.Validate(event)
		}
		if err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}
