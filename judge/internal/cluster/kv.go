package cluster

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A worker sends its status every statusInterval, and counts as gone after statusTTL.
	statusInterval = 5 * time.Second
	statusTTL      = 4 * statusInterval
)

// openBuckets returns the two key-value stores that all rounds on a server share.
func (c *Conn) openBuckets(ctx context.Context) (notices, statuses jetstream.KeyValue, err error) {
	if notices, err = c.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: "podium-rounds"}); err == nil {
		statuses, err = c.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: "podium-workers", TTL: statusTTL})
	}
	return notices, statuses, err
}

func putJSON(ctx context.Context, kv jetstream.KeyValue, key string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = kv.Put(ctx, key, data)
	}
	return err
}

// A kvUpdate is a change in a key-value store.
type kvUpdate[T any] struct {
	key string
	// value is nil if the key was deleted.
	value *T
	// at is by the server's clock.
	at time.Time
}

// watch sends what is in a key-value store, and then each change, until ctx ends. After a
// break in the connection it starts over.
func watch[T any](ctx context.Context, c *Conn, kv jetstream.KeyValue, updates chan<- kvUpdate[T]) {
	for {
		_, _ = c.attempt(ctx, func(ctx context.Context) error { // whatever ended it, the next attempt may do better
			watcher, err := kv.WatchAll(ctx)
			if err != nil {
				// The server may have come back with an empty disk.
				_, _, err = c.openBuckets(ctx)
				return err
			}
			for entry := range watcher.Updates() {
				if entry == nil {
					continue
				}
				update := kvUpdate[T]{key: entry.Key(), at: entry.Created()}
				if json.Unmarshal(entry.Value(), &update.value) != nil {
					update.value = nil
				}
				select {
				case updates <- update:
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
