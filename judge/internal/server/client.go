package server

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/podium/podium/judge/internal/store"
)

// A Client hands entries in to a server.
type Client struct{ base, token string }

// NewClient refuses an address to which the token would travel in the clear.
func NewClient(address, token string) (*Client, error) {
	at, err := url.Parse(address)
	switch {
	case err != nil || at.Host == "" || at.Scheme != "http" && at.Scheme != "https":
		return nil, refuse(http.StatusBadRequest, "--server takes the site's address, as in https://judge.example.org")
	case at.Scheme == "http" && !isLoopback(at.Hostname()):
		return nil, refuse(http.StatusBadRequest, "over http:// others could read your token; use https://%s", at.Host)
	case strings.TrimSpace(token) == "":
		return nil, refuse(http.StatusBadRequest, "set PODIUM_TOKEN to your token; the page %s://%s/account makes one", at.Scheme, at.Host)
	}
	return &Client{at.Scheme + "://" + at.Host, strings.TrimSpace(token)}, nil
}

// Submit uploads files under a name. A trial is only tried on the public levels.
func (c *Client) Submit(ctx context.Context, contest, name string, tree store.Tree, trial bool) (Report, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	err := errors.Join(form.WriteField("problem", contest), form.WriteField("title", name), form.WriteField("try", fmt.Sprint(trial)))
	file, fileErr := form.CreateFormFile("code", "entry.zip")
	if err := errors.Join(err, fileErr); err != nil {
		return Report{}, err
	}
	if err := errors.Join(writeZip(file, tree), form.Close()); err != nil {
		return Report{}, err
	}
	return c.call(ctx, http.MethodPost, "/api/submissions", form.FormDataContentType(), &body)
}

// Page is the address of an upload's page.
func (c *Client) Page(report Report) string { return c.base + href("submissions", report.ID) }

// Await follows an upload until nothing more will happen to it. It sits out a restart of the server.
func (c *Client) Await(ctx context.Context, last Report, changed func(Report)) (Report, error) {
	const patience = 2 * time.Minute
	for answered := time.Now(); last.Waiting(); {
		changed(last)
		next, err := c.call(ctx, http.MethodGet, "/api"+href("submissions", last.ID)+"?wait="+url.QueryEscape(last.progress()), "", nil)
		if refusal, refused := errors.AsType[*Refusal](err); err == nil {
			last, answered = next, time.Now()
			continue
		} else if refused && refusal.Status < http.StatusInternalServerError || time.Since(answered) > patience || ctx.Err() != nil {
			return last, err
		}
		time.Sleep(time.Second)
	}
	return last, nil
}

var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (c *Client) call(ctx context.Context, method, path, contentType string, body io.Reader) (report Report, err error) {
	call, err := http.NewRequestWithContext(ctx, method, c.base+path, body)
	if err != nil {
		return report, err
	}
	call.Header.Set("Authorization", "Bearer "+c.token)
	if body != nil {
		// A refusal then comes before the files are sent.
		call.Header.Set("Content-Type", contentType)
		call.Header.Set("Expect", "100-continue")
	}
	answer, err := httpClient.Do(call)
	if err != nil {
		return report, fmt.Errorf("the server did not answer; check its address and your connection: %w", err)
	}
	defer func() { _ = answer.Body.Close() }()
	decoder, refusal := json.NewDecoder(answer.Body), &Refusal{}
	if answer.StatusCode < http.StatusMultipleChoices && decoder.Decode(&report) == nil && report.ID != "" {
		return report, nil
	}
	if decoder.Decode(refusal) != nil || refusal.Message == "" {
		refusal.Message = fmt.Sprintf("%s answered %q, and not as Podium does; check the address", c.base, answer.Status)
	}
	refusal.Status = answer.StatusCode
	return report, refusal
}

func writeZip(w io.Writer, tree store.Tree) error {
	archive := zip.NewWriter(w)
	for _, file := range tree {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: time.Now()}
		if header.SetMode(0o644); file.Executable {
			header.SetMode(0o755)
		}
		member, err := archive.CreateHeader(header)
		if err == nil {
			_, err = member.Write(file.Data)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
