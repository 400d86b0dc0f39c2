package catalog

import (
	"sync/atomic"

	"labeler/internal/al"
	"labeler/internal/question"
)

// Features is the pool of items that have features, at one moment. A later snapshot of the same Catalog
// only adds rows, and rows of missing items remain. A row's values change only if its picture is turned.
type Features struct {
	catalog *Catalog
	images  []int32
	views   []al.View
}

// Features returns a snapshot of the pool, in a time that grows only with the rows added since the last.
func (c *Catalog) Features() Features {
	f := c.ownFeatures()
	f.views = append(f.views, c.foregrounds.views(f.images, c.Progress().Busy)...)
	if w := c.words.open.Load(); w != nil {
		if view, ok := w.view(f.images); ok {
			f.views = append(f.views, view)
		}
	}
	return f
}

func (c *Catalog) ownFeatures() Features {
	c.mu.RLock()
	defer c.mu.RUnlock()
	f := Features{catalog: c, images: c.index.pool}
	if table, slots := c.index.table, c.index.slots; table != nil {
		for view, shape := range table.Shapes() {
			f.views = append(f.views, al.View{Name: shape.Name, Width: shape.Width, Row: func(i int) []float32 {
				return table.Row(view, int(atomic.LoadInt32(&slots[i])))
			}})
		}
	}
	return f
}

// Len returns the number of rows.
func (f Features) Len() int { return len(f.images) }

// Image returns the image of a row.
func (f Features) Image(row int) question.ImageID { return question.ImageID(f.images[row]) }

// Row returns the row of an image, if this snapshot has it.
func (f Features) Row(id question.ImageID) (int, bool) {
	if f.Len() == 0 {
		return 0, false
	}
	f.catalog.mu.RLock()
	defer f.catalog.mu.RUnlock()
	x := f.catalog.index
	if !x.has(id) {
		return 0, false
	}
	row := int(x.images[id-1].row)
	return row, row != none && row < f.Len()
}

// Views lists the views, features.ClassView first. An empty pool may have none.
func (f Features) Views() []al.View { return f.views }
