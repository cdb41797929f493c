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

// A partStore writes the scenes of one level's page, each in two parts: its
// layers, and the rest. A part is named for its content, so that what the runs
// have in common is stored once.
type partStore struct {
	put    func(path string, data []byte) error
	page   string
	stored map[string]bool
	zip    *gzip.Writer
	// Most scenes have the layers of the one before, which need no encoding then.
	lastLayers []game.Layer
	lastHref   string
}

func newPartStore(put func(string, []byte) error, page string) *partStore {
	return &partStore{put: put, page: page, stored: map[string]bool{}, zip: gzip.NewWriter(nil)}
}

// scene returns the ways from the page to the two parts.
func (p *partStore) scene(shown game.Scene) (layers, film string, err error) {
	if p.lastHref == "" || !slices.EqualFunc(shown.Layers, p.lastLayers, game.Layer.Equal) {
		p.lastLayers = shown.Layers
		if p.lastHref, err = p.store(shown.Layers); err != nil {
			return "", "", err
		}
	}
	shown.Layers = nil
	film, err = p.store(shown)
	return p.lastHref, film, err
}

// store writes a part as a script, the only kind of data that a page may load from file://.
func (p *partStore) store(part any) (href string, err error) {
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

	var packed bytes.Buffer
	p.zip.Reset(&packed)
	_, err = p.zip.Write(data)
	if err = errors.Join(err, p.zip.Close()); err != nil {
		return "", err
	}
	script := `document.currentScript.dataset.packed = "` + base64.StdEncoding.EncodeToString(packed.Bytes()) + "\";\n"
	return href, p.put(path.Join(path.Dir(p.page), href), []byte(script))
}
