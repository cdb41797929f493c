package cluster

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A worker posts its status every statusBeat, and counts as gone after statusLife.
	statusBeat = 5 * time.Second
	statusLife = 4 * statusBeat
)

// openBoards returns the two key-value stores that all rounds on a server share.
func (c *Conn) openBoards(ctx context.Context) (notices, statuses jetstream.KeyValue, err error) {
	if notices, err = c.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: "podium-rounds"}); err == nil {
		statuses, err = c.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: "podium-workers", TTL: statusLife})
	}
	return notices, statuses, err
}

func post(ctx context.Context, board jetstream.KeyValue, key string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = board.Put(ctx, key, data)
	}
	return err
}

// A posting is a change on a board.
type posting[T any] struct {
	key string
	// value is nil if the key was deleted.
	value *T
	// at is by the server's clock.
	at time.Time
}

// watch sends what is on a board, and then each change, until ctx ends. After a
// break in the connection it starts over.
func watch[T any](ctx context.Context, c *Conn, board jetstream.KeyValue, postings chan<- posting[T]) {
	for {
		_, _ = c.attempt(ctx, func(ctx context.Context) error { // whatever ended it, the next attempt may do better
			watcher, err := board.WatchAll(ctx)
			if err != nil {
				// The server may have come back with an empty disk.
				_, _, err = c.openBoards(ctx)
				return err
			}
			for entry := range watcher.Updates() {
				if entry == nil {
					continue
				}
				p := posting[T]{key: entry.Key(), at: entry.Created()}
				if json.Unmarshal(entry.Value(), &p.value) != nil {
					p.value = nil
				}
				select {
				case postings <- p:
				case <-ctx.Done():
				}
			}
			return nil
		})
		if sleep(ctx, retryPause) != nil {
			return
		}
	}
}
