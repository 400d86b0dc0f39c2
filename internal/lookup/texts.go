package lookup

import "strings"

// textBlock is how many bytes of texts share an allocation.
const textBlock = 1 << 16

// Texts keeps strings so that rows can name them without a pointer. The garbage collector
// passes over such rows, where it would follow a million strings at each collection.
type Texts struct {
	blocks []string
	last   strings.Builder
}

// Text names a string of a Texts.
type Text struct{ block, start, end int32 }

// Add keeps a copy of a string.
func (t *Texts) Add(s string) Text {
	if len(t.blocks) == 0 || t.last.Len()+len(s) > t.last.Cap() {
		t.last = strings.Builder{}
		t.last.Grow(max(textBlock, len(s)))
		t.blocks = append(t.blocks, "")
	}
	text := Text{block: int32(len(t.blocks) - 1), start: int32(t.last.Len()), end: int32(t.last.Len() + len(s))}
	t.last.WriteString(s)
	t.blocks[text.block] = t.last.String()
	return text
}

// Get returns a string, which later calls of Add leave as it is.
func (t *Texts) Get(text Text) string { return t.blocks[text.block][text.start:text.end] }
