package cluster

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/podium/podium/judge/internal/job"
	"github.com/podium/podium/judge/internal/store"
	"github.com/podium/podium/judge/results"
)

// A reply is a worker's answer to a task.
type reply struct {
	// Report is nil if the task is handed back. Needs then names its next lane.
	Report *job.Report `json:"report,omitempty"`
	Needs  []string    `json:"needs,omitempty"`
	// Attached has what the JSON of each outcome leaves out.
	Attached []attachment `json:"attached,omitempty"`
}

type attachment struct {
	Transcript, Log []byte
	Feedback        map[string][]byte `json:",omitempty"`
}

func replyWith(report job.Report) reply {
	r := reply{Report: &report}
	for _, outcome := range report.Results {
		r.Attached = append(r.Attached, attachment{outcome.Transcript, outcome.Log, outcome.Feedback})
	}
	return r
}

// report returns the whole report on a job.
func (r reply) report(j job.Job) job.Report {
	report := *r.Report
	if j.Level != nil && len(report.Results) != len(j.Programs) || len(r.Attached) != len(report.Results) {
		return j.Failed("the worker's report does not fit the job", report.Host)
	}
	for i, attached := range r.Attached {
		report.Results[i].Transcript, report.Results[i].Log = attached.Transcript, attached.Log
		report.Results[i].Feedback = attached.Feedback
	}
	return report
}

// failed says that the judge failed on any part of a job.
func failed(report job.Report) bool {
	for _, outcome := range report.Results {
		if outcome.Verdict == results.JudgeError {
			return true
		}
	}
	return report.Failure != ""
}

// A depot is one round's queues and objects on the server.
type depot struct {
	*Conn
	objects jetstream.ObjectStore
}

// bulkHeader names the object that holds a body too large for its message.
const bulkHeader = "Podium-Object"

// send stores a value in a queue. Of several with one id, the server keeps the first.
func (d depot) send(ctx context.Context, subject, id string, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	msg := nats.NewMsg(subject)
	if int64(len(body)) < d.nc.MaxPayload()/2 {
		msg.Data = body
	} else {
		msg.Header.Set(bulkHeader, id)
		if err := d.put(ctx, id, func() ([]byte, error) { return body, nil }); err != nil {
			return err
		}
	}
	return d.retry(ctx, requestTime, func(ctx context.Context) error {
		_, err := d.js.PublishMsg(ctx, msg, jetstream.WithMsgID(id))
		return err
	})
}

// read decodes what send stored.
func (d depot) read(ctx context.Context, header nats.Header, body []byte, value any) (err error) {
	if name := header.Get(bulkHeader); name != "" {
		if body, err = d.get(ctx, name); err != nil {
			return err
		}
	}
	return json.Unmarshal(body, value)
}

// put stores an object, unless the server has it.
func (d depot) put(ctx context.Context, name string, load func() ([]byte, error)) error {
	return d.retry(ctx, transferTime, func(ctx context.Context) error {
		if _, err := d.objects.GetInfo(ctx, name); !errors.Is(err, jetstream.ErrObjectNotFound) {
			return err
		}
		data, err := load()
		if err == nil {
			_, err = d.objects.PutBytes(ctx, name, data)
		}
		return err
	})
}

func (d depot) get(ctx context.Context, name string) (data []byte, err error) {
	type result struct {
		data []byte
		err  error
	}
	err = d.retry(ctx, transferTime, func(ctx context.Context) error {
		// The library's reader heeds a deadline, but not a cancellation.
		got := make(chan result, 1)
		go func() {
			data, err := d.objects.GetBytes(ctx, name)
			got <- result{data, err}
		}()
		select {
		case r := <-got:
			data = r.data
			return r.err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	return data, err
}

// An input is a file or a tree that a job names by its hash.
type input struct {
	hash string
	tree bool
}

func inputsOf(j job.Job) []input {
	all := []input{{j.Contest.Game.Assets, true}}
	for _, player := range j.Programs {
		all = append(all, input{player.Entry.Build.Source, true})
	}
	if j.Level != nil {
		all = append(all, input{j.Level.Hash, false})
	}
	return slices.DeleteFunc(all, func(in input) bool { return in.hash == "" })
}

func (in input) String() string {
	if in.tree {
		return "trees/" + in.hash
	}
	return "files/" + in.hash
}

func (in input) pack(from store.Store) ([]byte, error) {
	if !in.tree {
		return from.Get(in.hash)
	}
	tree, err := from.Tree(in.hash)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	err = gob.NewEncoder(&packed).Encode(tree)
	return packed.Bytes(), err
}

// unpack stores what pack returned, if it has the right hash.
func (in input) unpack(data []byte, into store.Store) (err error) {
	var tree store.Tree
	switch {
	case !in.tree && store.Hash(data) == in.hash:
		_, err = into.Put(data)
	case in.tree && gob.NewDecoder(bytes.NewReader(data)).Decode(&tree) == nil && tree.Hash() == in.hash:
		_, err = into.PutTree(tree)
	default:
		err = fmt.Errorf("the server's copy of %s does not match its hash", in)
	}
	return err
}
