package build

import (
	"sync"
	"time"
)

// memoLife is how long an answer that costs a process is believed. A server outlives changes to its toolchains.
const memoLife = time.Minute

// A memo keeps answers for a while. Callers with one key share one call.
type memo[T any] struct {
	mutex   sync.Mutex
	answers map[string]*answer[T]
}

type answer[T any] struct {
	asked time.Time
	get   func() (T, error)
}

func (m *memo[T]) do(key string, life time.Duration, ask func() (T, error)) (T, error) {
	m.mutex.Lock()
	if m.answers == nil {
		m.answers = map[string]*answer[T]{}
	}
	known := m.answers[key]
	if known == nil || time.Since(known.asked) > life {
		known = &answer[T]{time.Now(), sync.OnceValues(ask)}
		m.answers[key] = known
	}
	m.mutex.Unlock()
	return known.get()
}

func (m *memo[T]) forget(key string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	delete(m.answers, key)
}
