package report

import (
	"sync"
	"time"

	"labeler/internal/cores"
)

const (
	// patience is how long a request works or waits before it answers with what it has.
	patience = 80 * time.Millisecond
	// memoRest is how many times longer than a job took that its result counts as fresh.
	memoRest = 4
)

// memo keeps the last result of a job that can outlast a request, and runs one such job at a time.
type memo[V any] struct {
	mu             sync.Mutex
	topic, version any
	value          V
	freshUntil     time.Time
	// running is closed when the job under way ends. It is nil if there is none.
	running chan struct{}
}

// get returns the latest result on a topic, or the zero V. Unless that is from this version
// of the inputs, or recent for its cost, it starts work and waits briefly; pending says
// that the wait was too short. Topic and version must be comparable.
func (m *memo[V]) get(topic, version any, work func() V) (value V, pending bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fresh := func() bool { return m.topic == topic && (m.version == version || time.Now().Before(m.freshUntil)) }
	if !fresh() {
		if m.running == nil {
			m.running = make(chan struct{})
			go m.run(topic, version, work)
		}
		running := m.running
		m.mu.Unlock()
		select {
		case <-running:
		case <-time.After(patience):
		}
		m.mu.Lock()
	}
	if m.topic == topic {
		value = m.value
	}
	return value, !fresh()
}

func (m *memo[V]) run(topic, version any, work func() V) {
	cores.Lower(cores.Fitting)
	start := time.Now()
	value := work()
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.running)
	m.topic, m.version, m.value, m.running = topic, version, value, nil
	m.freshUntil = time.Now().Add(memoRest * time.Since(start))
}
