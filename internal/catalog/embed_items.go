package catalog

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// partsAtOnce is the most parts that are embedded at one look at a file. The file then goes back
// in the queue, so that a long film shares the cores, and its first frames are soon on offer.
const partsAtOnce = 16

// passError is no fault of the file at hand, and ends the pass.
type passError struct{ error }

func (e passError) Unwrap() error { return e.error }

// embedItems gives features to the items of a file that lack them, or to some of them.
func (p *pass) embedItems(ctx context.Context, opened media, s sighting) error {
	source, parts := p.catalog.askedParts(s)
	parts, more := p.claims.take(source, parts, func(key features.Hash) bool {
		_, embedded := p.catalog.cache.Find(key, "")
		return embedded
	})
	if more {
		p.queue.add(s.file)
	}
	if len(parts) == 0 {
		return nil
	}
	return eachPicture(ctx, opened, parts, func(i int, picture *imagefile.Picture) error {
		return p.embedder.embed(ctx, p.catalog.file(s.file).path, parts[i], keyOf(source, parts[i]), picture)
	})
}

// askedParts returns the hash that a sighting's source will have, and its parts that people are asked about.
func (c *Catalog) askedParts(s sighting) (source features.Hash, asked []question.Part) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	x := c.index
	source = s.content.Hash
	parts := slices.Clone(s.parts)
	if id := x.match(s.file, s.content, nil); id != 0 {
		revised := x.revised(id, s.file, s.content)
		source = revised.Hash
		for _, partID := range x.partsOf[id] {
			if part := x.turnedPart(partID, revised); !part.IsBox() || !s.listsAllBoxes {
				parts = append(parts, part)
			}
		}
	}
	if !slices.ContainsFunc(parts, func(part db.PartRow) bool { return part.Kind == question.Frame || part.Kind == question.Clip }) {
		parts = append(parts, db.PartRow{}) // the photo itself
	}
	listed := map[string]bool{}
	for _, part := range parts {
		if x.asks(part) && x.suitsVideoMode(part) && !listed[part.Suffix()] {
			asked = append(asked, part.Part)
		}
		listed[part.Suffix()] = true
	}
	return source, asked
}

// claims keeps the workers of a pass from embedding the same parts of a file, or trying one twice.
type claims struct {
	mu    sync.Mutex
	taken map[features.Hash]bool
}

// take draws up to partsAtOnce of the parts that are neither embedded nor taken, and says whether any are left.
func (c *claims) take(source features.Hash, parts []question.Part, embedded func(features.Hash) bool) (drawn []question.Part, more bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	shared := len(parts) > partsAtOnce
	for _, i := range drawOrder(parts) {
		key := keyOf(source, parts[i])
		if c.taken[key] || embedded(key) {
			continue
		}
		if len(drawn) == partsAtOnce {
			return drawn, true
		}
		drawn = append(drawn, parts[i])
		if shared {
			if c.taken == nil {
				c.taken = map[features.Hash]bool{}
			}
			c.taken[key] = true
		}
	}
	return drawn, false
}

// drawOrder is random. Frames go in order from a random one, since those far apart cost a pass over the film between them.
func drawOrder(parts []question.Part) []int {
	order := rand.Perm(len(parts))
	if len(parts) == 0 || parts[order[0]].Kind != question.Frame {
		return order
	}
	first := order[0]
	slices.SortStableFunc(order, func(a, b int) int { return parts[a].Frame - parts[b].Frame })
	first = slices.Index(order, first)
	return slices.Concat(order[first:], order[:first])
}
