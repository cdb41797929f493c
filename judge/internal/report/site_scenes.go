package report

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/podium/podium/judge/internal/game"
)

// A sceneWriter writes the scenes of one level's page, each in two parts: its
// layers, and the rest. A part is named for its content, so that what the runs
// have in common is stored once.
type sceneWriter struct {
	put    func(path string, data []byte) error
	page   string
	stored map[string]bool
	zip    *gzip.Writer
	// Most scenes have the layers of the one before, which need no encoding then.
	lastLayers []game.Layer
	lastHref   string
}

func newSceneWriter(put func(string, []byte) error, page string) *sceneWriter {
	return &sceneWriter{put: put, page: page, stored: map[string]bool{}, zip: gzip.NewWriter(nil)}
}

// scene returns the addresses from the page to the two parts.
func (p *sceneWriter) scene(shown game.Scene) (layers, run string, err error) {
	if p.lastHref == "" || !slices.EqualFunc(shown.Layers, p.lastLayers, game.Layer.Equal) {
		p.lastLayers = shown.Layers
		if p.lastHref, err = p.store(shown.Layers); err != nil {
			return "", "", err
		}
	}
	shown.Layers = nil
	run, err = p.store(shown)
	return p.lastHref, run, err
}

// store writes a part as a script, the only kind of data that a page may load from file://.
func (p *sceneWriter) store(part any) (href string, err error) {
	data, err := json.Marshal(part)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(data)
	href = fmt.Sprintf("%s/%x.js", strings.TrimSuffix(path.Base(p.page), ".html"), sum[:10])
	if p.stored[href] {
		return href, nil
	}
	p.stored[href] = true

	packed, err := pack(p.zip, data)
	if err != nil {
		return "", err
	}
	script := `document.currentScript.dataset.packed = "` + packed + "\";\n"
	return href, p.put(path.Join(path.Dir(p.page), href), []byte(script))
}

// pack compresses JSON into the text that timeline.js unpacks.
func pack(zip *gzip.Writer, data []byte) (string, error) {
	var packed bytes.Buffer
	zip.Reset(&packed)
	_, err := zip.Write(data)
	err = errors.Join(err, zip.Close())
	return base64.RawURLEncoding.EncodeToString(packed.Bytes()), err
}
