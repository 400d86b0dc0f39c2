package features

import (
	"slices"
	"sync"

	"golang.org/x/sync/singleflight"
)

// MendFunc makes an image's views again. It reports any failure itself, and then returns nil.
type MendFunc func(hash Hash, origin Origin) []Vector

// Mendable is a Table whose rows can be damaged while it is open.
type Mendable interface {
	// Mend says how a damaged row is made again. Without that, or if it fails, the row reads as a constant.
	Mend(MendFunc)
}

type mender struct {
	mu      sync.Mutex
	remake  MendFunc
	flights singleflight.Group
}

// Mend implements Mendable.
func (c *Cache) Mend(remake MendFunc) {
	c.mender.mu.Lock()
	defer c.mender.mu.Unlock()
	c.mender.remake = remake
}

func (c *Cache) mend(view, row int) []float32 {
	c.mender.mu.Lock()
	remake := c.mender.remake
	c.mender.mu.Unlock()
	c.mu.RLock()
	hash := c.entries[row].hash
	c.mu.RUnlock()

	values, _, _ := c.mender.flights.Do(string(hash[:]), func() (any, error) {
		if views := c.readAll(row); views != nil || remake == nil {
			return views, nil
		}
		views := remake(hash, c.origin)
		c.mu.Lock()
		c.rows[hash] = int32(row) // a shard has given its map away
		c.mu.Unlock()
		if views == nil || !c.keep(hash, views) {
			return []Vector(nil), nil
		}
		c.saveIfPossible()
		return views, nil
	})
	if views := values.([]Vector); views != nil {
		return views[view].Values
	}
	return slices.Repeat([]float32{1}, c.Shapes()[view].Width)
}

// saveIfPossible may fail at no greater cost than mending the same rows after a restart.
func (c *Cache) saveIfPossible() {
	if c.isShard {
		return
	}
	if w, err := c.Write(); err == nil {
		_ = w.Close()
	}
}
