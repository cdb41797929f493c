package cluster

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
)

// A file travels in chunks, each a request of its own. The library's object store sends
// a whole file at once, so that on a slow link pings wait behind it, the connection is
// taken for dead, and the transfer starts over.
const (
	largestChunk   = 64 << 10
	chunksInFlight = 4
	// leastPayload is the lowest max_payload that works.
	leastPayload = 4 << 10

	// The head of a file is stored last. It holds a small file, or else these two headers.
	headPart        = "head"
	chunkSizeHeader = "Podium-Chunk-Size"
	chunksHeader    = "Podium-Chunks"
	// fileHeader names the file that holds a body too large for its message.
	fileHeader = "Podium-File"
)

// roundStreams is what the server holds for one round.
type roundStreams struct {
	*Conn
	// names is good for the names of streams and subjects only.
	names        notice
	tasks, files jetstream.Stream
}

func (c *Conn) openStreams(ctx context.Context, n notice) (s roundStreams, err error) {
	s = roundStreams{Conn: c, names: notice{ID: n.ID}}
	if s.tasks, err = c.js.Stream(ctx, n.stream(tasks)); err == nil {
		s.files, err = c.js.Stream(ctx, n.stream(files))
	}
	return s, err
}

// chunkSize leaves room for headers, and for other messages where max_pending is no more than max_payload.
func (c *Conn) chunkSize() int {
	return int(min(largestChunk, max(c.nc.MaxPayload(), leastPayload)/4))
}

// send stores a value as a task or a reply. Of several with one id, the server keeps the first.
// It says whether the value went into a file, which has the id for its name.
func (s roundStreams) send(ctx context.Context, subject, id string, value any) (filed bool, err error) {
	body, err := json.Marshal(value)
	if err != nil {
		return false, err
	}
	msg := nats.NewMsg(subject)
	if filed = len(body) > s.chunkSize(); !filed {
		msg.Data = body
	} else {
		msg.Header.Set(fileHeader, id)
		if err := s.upload(ctx, id, body); err != nil {
			return true, err
		}
	}
	return filed, s.publish(ctx, msg, jetstream.WithMsgID(id))
}

func (s roundStreams) publish(ctx context.Context, msg *nats.Msg, options ...jetstream.PublishOpt) error {
	return s.retry(ctx, chunkTime, func(ctx context.Context) error {
		_, err := s.js.PublishMsg(ctx, msg, options...)
		return err
	})
}

// read decodes what send stored.
func (s roundStreams) read(ctx context.Context, header nats.Header, body []byte, value any) (err error) {
	if name := header.Get(fileHeader); name != "" {
		if body, err = s.download(ctx, name); err != nil {
			return err
		}
	}
	return json.Unmarshal(body, value)
}

// discard acknowledges what send stored, and deletes its file. If that fails, the
// message comes again, or the file goes with the round.
func (s roundStreams) discard(ctx context.Context, msg jetstream.Msg) {
	if name := msg.Headers().Get(fileHeader); name == "" {
		_ = msg.Ack()
	} else if s.retry(ctx, requestTime, msg.DoubleAck) == nil {
		_ = s.removeFile(ctx, name)
	}
}

func (s roundStreams) removeFile(ctx context.Context, name string) error {
	return s.files.Purge(ctx, jetstream.WithPurgeSubject(s.names.subject(files, name, "*")))
}

// has says whether the server has the whole of a file.
func (s roundStreams) has(ctx context.Context, name string) (found bool, err error) {
	err = s.retry(ctx, requestTime, func(ctx context.Context) error {
		// A direct request to a stream that is gone would get no answer.
		stream, err := s.js.Stream(ctx, s.names.stream(files))
		if err != nil {
			return err
		}
		_, err = stream.GetLastMsgForSubject(ctx, s.names.subject(files, name, headPart))
		if found = err == nil; errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		return err
	})
	return found, err
}

func (s roundStreams) upload(ctx context.Context, name string, data []byte) error {
	head, size := nats.NewMsg(s.names.subject(files, name, headPart)), s.chunkSize()
	if len(data) <= size {
		head.Data = data
		return s.publish(ctx, head)
	}
	count := (len(data) + size - 1) / size
	head.Header.Set(chunkSizeHeader, strconv.Itoa(size))
	head.Header.Set(chunksHeader, strconv.Itoa(count))
	err := s.eachChunk(ctx, count, func(ctx context.Context, i int) error {
		subject := s.names.subject(files, name, chunkPart(head.Header, i))
		return s.publish(ctx, &nats.Msg{Subject: subject, Data: data[i*size : min((i+1)*size, len(data))]})
	})
	if err != nil {
		return err
	}
	return s.publish(ctx, head)
}

func (s roundStreams) download(ctx context.Context, name string) ([]byte, error) {
	// A server hangs up on a client for which more than its max_pending is waiting.
	// So after one failure, the rest of the file comes a chunk at a time.
	var failed atomic.Bool
	get := func(ctx context.Context, part string) (msg *jetstream.RawStreamMsg, err error) {
		err = s.retry(ctx, chunkTime, func(ctx context.Context) (err error) {
			if failed.Load() {
				if err := s.singleChunk.Acquire(ctx, 1); err != nil {
					return err
				}
				defer s.singleChunk.Release(1)
			}
			if msg, err = s.files.GetLastMsgForSubject(ctx, s.names.subject(files, name, part)); err != nil {
				failed.Store(true)
			}
			return err
		})
		return msg, err
	}
	head, err := get(ctx, headPart)
	if err != nil {
		return nil, err
	} else if head.Header.Get(chunksHeader) == "" {
		return head.Data, nil
	}
	count, err := strconv.ParseUint(head.Header.Get(chunksHeader), 10, 24)
	if err != nil {
		return nil, fmt.Errorf("the server's copy of %s is damaged: %w", name, err)
	}
	chunks := make([][]byte, count)
	err = s.eachChunk(ctx, len(chunks), func(ctx context.Context, i int) error {
		msg, err := get(ctx, chunkPart(head.Header, i))
		if err == nil {
			chunks[i] = msg.Data
		}
		return err
	})
	return bytes.Join(chunks, nil), err
}

// chunkPart holds the chunks' size, so that two uploads with different sizes do not mix.
func chunkPart(head nats.Header, index int) string {
	return fmt.Sprint(head.Get(chunkSizeHeader), "-", index)
}

// eachChunk calls transfer for each index, a few at a time.
func (c *Conn) eachChunk(ctx context.Context, count int, transfer func(context.Context, int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	for i := 0; i < count && c.chunks.Acquire(groupCtx, 1) == nil; i++ {
		group.Go(func() error {
			defer c.chunks.Release(1)
			return transfer(groupCtx, i)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
