package game

import (
	"encoding/base64"
	"maps"
	"path"
	"slices"
	"strings"
)

// TeamMessage is the file in [RunResult.Feedback] that holds words for the entrant.
const TeamMessage = "teammessage.txt"

var mediaTypes = map[string]string{".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}

// A Picture is what a task's own program drew of a run. An entry has a say in its
// content, so a page shows it only as the source of an img element.
type Picture struct {
	// Name is a plain file name, such as teamimage-2.svg.
	Name, MediaType string
	Data            []byte
	// ForEntrant says that whoever may see the level may see it. Others are for the organizer alone.
	ForEntrant bool
}

// DataURL returns the picture as an address that holds it whole.
func (p Picture) DataURL() string {
	return "data:" + p.MediaType + ";base64," + base64.StdEncoding.EncodeToString(p.Data)
}

// Pictures returns those among the run's feedback files, in the order in which they are shown.
func (o RunResult) Pictures() []Picture {
	var pictures []Picture
	for _, name := range slices.Sorted(maps.Keys(o.Feedback)) {
		if mediaType := mediaTypes[path.Ext(name)]; mediaType != "" && path.Base(name) == name {
			pictures = append(pictures, Picture{name, mediaType, o.Feedback[name], strings.HasPrefix(name, "teamimage")})
		}
	}
	return pictures
}
