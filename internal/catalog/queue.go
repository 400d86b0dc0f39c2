package catalog

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
)

// queue holds the files to be read. They leave in random order, so that the pool is always
// a fair sample of the folder; urgent ones leave first.
type queue struct {
	mu             sync.Mutex
	urgent, others []int32
	// reading counts the files that have left and are not yet stored.
	reading atomic.Int64
}

func (q *queue) add(file int32) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.others = append(q.others, file)
}

func (q *queue) addUrgent(file int32) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.urgent = append(q.urgent, file)
}

// restart forgets the files that are not urgent.
func (q *queue) restart() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.others = nil
}

func (q *queue) waiting() []int32 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.others)
}

func (q *queue) len() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.others)
}

func (q *queue) take() (file int32, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.urgent) > 0 {
		file = q.urgent[0]
		q.urgent = q.urgent[1:]
		return file, true
	}
	if len(q.others) == 0 {
		return 0, false
	}
	i := rand.IntN(len(q.others))
	last := len(q.others) - 1
	file = q.others[i]
	q.others[i] = q.others[last]
	q.others = q.others[:last]
	return file, true
}
