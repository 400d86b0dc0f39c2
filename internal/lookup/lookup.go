// Package lookup finds rows by a key that the caller keeps. For a million rows it takes 16 MB and fills
// within the processor's cache, where a map of hashes takes 44 MB and several times as long.
package lookup

import "math/bits"

const leastSlots = 16

// Table is a hash table of row numbers, with linear probing. Its zero value is empty.
//
// Each method takes a key's hash, whose upper half must be uniform, and a function that says whether a
// row has that key. A row whose key has changed is therefore not found by the old one, and need not be removed.
type Table struct {
	// A slot is 0, or the upper half of a hash followed by one more than a row. At most half are in use.
	slots []uint64
	used  int
}

// New returns a table with room for some rows. It grows beyond them.
func New(rows int) Table { return Table{slots: make([]uint64, max(2*rows+2, leastSlots))} }

// Find returns the row that has a key.
func (t *Table) Find(hash uint64, hasKey func(row int32) bool) (row int32, found bool) {
	if t.used == 0 {
		return 0, false
	}
	if slot := *t.slot(hash, hasKey); slot != 0 {
		return rowIn(slot), true
	}
	return 0, false
}

// Put has a key stand for a row, and returns the row that it stood for, if any.
func (t *Table) Put(hash uint64, row int32, hasKey func(row int32) bool) (earlier int32, replaced bool) {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	slot := t.slot(hash, hasKey)
	if replaced = *slot != 0; replaced {
		earlier = rowIn(*slot)
	} else {
		t.used++
	}
	*slot = hash>>32<<32 | uint64(row+1)
	return earlier, replaced
}

func rowIn(slot uint64) int32 { return int32(slot) - 1 }

// slot returns the key's slot, or else the empty one in which it would go.
func (t *Table) slot(hash uint64, hasKey func(row int32) bool) *uint64 {
	at, _ := bits.Mul64(hash>>32<<32, uint64(len(t.slots)))
	for {
		if slot := &t.slots[at]; *slot == 0 || *slot>>32 == hash>>32 && hasKey(rowIn(*slot)) {
			return slot
		}
		if at++; at == uint64(len(t.slots)) {
			at = 0
		}
	}
}

func (t *Table) grow() {
	old := t.slots
	t.slots = make([]uint64, max(2*len(old), leastSlots))
	for _, slot := range old {
		if slot != 0 {
			*t.slot(slot, func(int32) bool { return false }) = slot
		}
	}
}
