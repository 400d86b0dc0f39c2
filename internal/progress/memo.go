package progress

import (
	"sync"
	"time"
)

// patience is how long a request works or waits before it answers with what it has.
const patience = 80 * time.Millisecond

// memo keeps the last result of a job that can outlast a request, and runs one such job at a time.
type memo[K comparable, V any] struct {
	mu    sync.Mutex
	key   K
	value V
	// running is closed when the job under way ends. It is nil if there is none.
	running chan struct{}
}

// get starts work unless the result for key is at hand, and waits for it briefly.
// It returns the latest result and the key that this belongs to, which may be another.
func (m *memo[K, V]) get(key K, work func() V) (K, V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.key == key {
		return m.key, m.value
	}
	if m.running == nil {
		m.running = make(chan struct{})
		go m.run(key, work)
	}
	running := m.running
	m.mu.Unlock()
	select {
	case <-running:
	case <-time.After(patience):
	}
	m.mu.Lock()
	return m.key, m.value
}

func (m *memo[K, V]) run(key K, work func() V) {
	value := work()
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.running)
	m.key, m.value, m.running = key, value, nil
}
