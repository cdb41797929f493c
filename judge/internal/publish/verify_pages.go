package publish

import (
	"bytes"
	"fmt"
	"io/fs"

	"github.com/podium/podium/judge/internal/report"
	"github.com/podium/podium/judge/results"
)

// checkPages holds the standings that people read against results.json. Any
// version may have written the pages, so their wording is no difference.
func (f *Findings) checkPages(files fs.FS, round results.Round) {
	stated, faults := report.ReadStated(files, round)
	differences, unknown := report.CheckStated(round, stated)
	for _, fault := range faults {
		differences = append(differences, fault.Error())
	}
	if len(differences) > 0 {
		f.Differences = append(f.Differences, differences...)
		return
	}
	pages := "README.md, the charts and the CSV files"
	if !sameReadme(files, round) {
		f.Unproved = append(f.Unproved, "the other sentences of README.md, which this version of podium would word differently")
	}
	if _, err := fs.Stat(files, "index.html"); err == nil {
		pages = "README.md, the charts, the CSV files and the site"
		f.Unproved = append(f.Unproved, "the rest of the site: its other sentences, its single runs, its replays, styles and scripts")
	}
	if len(unknown) > 0 {
		f.Unproved = append(f.Unproved, fmt.Sprintf("the columns %q, which this version of podium does not know", unknown))
	}
	f.Confirmed = append(f.Confirmed, "the winners and standings in "+pages+" are those of results.json")
}

func sameReadme(files fs.FS, round results.Round) bool {
	due, err := report.Files(round)
	if err != nil {
		return false
	}
	found, err := fs.ReadFile(files, "README.md")
	// git may have changed the line ends.
	return err == nil && bytes.Equal(bytes.ReplaceAll(found, []byte("\r\n"), []byte("\n")), due["README.md"])
}
