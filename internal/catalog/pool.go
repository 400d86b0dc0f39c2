package catalog

import (
	"slices"
	"sync/atomic"

	"labeler/internal/al"
	"labeler/internal/features"
)

// admit adds a file's items to the pool if the table has features for them. A lost item is
// admitted too, since its labels still teach the model.
func (x *index) admit(n int32) {
	if f := &x.files[n]; f.image != 0 {
		x.admitFamily(f.image, x.pathOf(f))
	}
}

// admitFamily finds features by content alone if path is empty.
func (x *index) admitFamily(source int32, path string) {
	if x.table == nil {
		return
	}
	for id := range x.family(source) {
		if !x.lacksFeatures(id) {
			continue
		}
		if slot, ok := x.findFeatures(id, path); ok {
			x.setSlot(id, slot)
		}
	}
}

func (x *index) lacksFeatures(id int32) bool {
	img := x.item(id)
	return img.standing != withdrawn && (img.row == none || x.outdated[id])
}

func (x *index) findFeatures(id int32, path string) (slot int, ok bool) {
	part := x.partOf(id)
	if path != "" {
		path += part.Suffix()
	}
	if slot, ok := x.table.Find(x.item(id).hash, path); ok {
		return slot, true
	}
	// Shards may have been made before the file's metadata changed, or after.
	alias, hasAlias := x.aliases[int32(part.Source)]
	if _, canEmbed := x.table.(*features.Cache); hasAlias && !canEmbed {
		return x.table.Find(keyOf(alias, part.Part), "")
	}
	return 0, false
}

func (x *index) setSlot(id int32, slot int) {
	img := x.item(id)
	if img.row != none {
		atomic.StoreInt32(&x.slots[img.row], int32(slot)) // snapshots read it without the lock
		delete(x.outdated, id)
		return
	}
	img.row = int32(len(x.pool))
	x.pool = append(x.pool, id)
	x.slots = append(x.slots, int32(slot))
	if img.standing == offered {
		x.embedded++
	}
}

func (x *index) admitAll() {
	if x.table == nil {
		return
	}
	// Most of the time goes on waiting for memory, so photos are looked up on all cores first.
	slots := slices.Repeat([]int32{none}, len(x.files))
	al.Parallel(len(slots), visitedAtOnce, func(lo, hi int) {
		for n := lo; n < hi; n++ {
			if f := &x.files[n]; f.image != 0 && len(x.partsOf[f.image]) == 0 && x.lacksFeatures(f.image) {
				if slot, ok := x.findFeatures(f.image, x.pathOf(f)); ok {
					slots[n] = int32(slot)
				}
			}
		}
	})
	for n, slot := range slots {
		if id := x.files[n].image; slot != none && x.lacksFeatures(id) {
			x.setSlot(id, int(slot))
		} else {
			x.admit(int32(n))
		}
	}
	// The path of an overwritten source now stands for another, so only its content can find it.
	for i := range x.images {
		if img := &x.images[i]; img.part == none && !img.present {
			x.admitFamily(int32(i+1), "")
		}
	}
}
