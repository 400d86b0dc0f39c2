package catalog

import (
	"context"
	"encoding/binary"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// greyStack is a TIFF file whose pages are each of one level, which counts up from first.
func greyStack(pages, first int) []byte {
	const side, long = 32, 4
	order := binary.LittleEndian
	file := []byte("II*\x00")
	for page := range pages {
		pixelsAt := len(file) + 4
		file = order.AppendUint32(file, uint32(pixelsAt+side*side))
		file = append(file, slices.Repeat([]byte{byte(first + page)}, side*side)...)
		tags := [][2]int{{256, side}, {257, side}, {258, 8}, {273, pixelsAt}, {279, side * side}}
		file = order.AppendUint16(file, uint16(len(tags)))
		for _, tag := range tags {
			file = order.AppendUint16(order.AppendUint16(file, uint16(tag[0])), long)
			file = order.AppendUint32(order.AppendUint32(file, 1), uint32(tag[1]))
		}
	}
	return order.AppendUint32(file, 0)
}

// countingSource counts the bytes that are read from the start of its files on.
type countingSource struct {
	imagefile.Source
	read *atomic.Int64
}

type countedFile struct {
	*os.File
	read *atomic.Int64
}

func (s countingSource) Open(ctx context.Context, path string) (io.ReadCloser, imagefile.Stamp, error) {
	file, stamp, err := s.Source.Open(ctx, path)
	if err != nil {
		return nil, stamp, err
	}
	return countedFile{file.(*os.File), s.read}, stamp, nil
}

func (f countedFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	f.read.Add(int64(n))
	return n, err
}

func TestAStackIsReadWholeOnlyOnce(t *testing.T) {
	const pages = 5 * partsAtOnce
	p, stack := newProject(t), greyStack(pages, 10)
	p.write("stack.tif", stack)
	var read atomic.Int64
	counted := func() *Catalog {
		c := p.open()
		c.source = countingSource{c.source, &read}
		return c
	}
	c := counted()
	check(c.Sync(t.Context(), nil, nil))
	if c.Features().Len() != pages || read.Load() != int64(len(stack)) {
		t.Errorf("embedding %d pages read %d bytes, of %d", c.Features().Len(), read.Load(), len(stack))
	}

	read.Store(0)
	c = counted()
	source := ids(c)["stack.tif"]
	for _, n := range []int{0, 41, pages - 1} {
		page := must(c.PartPicture(t.Context(), source, question.Part{Kind: question.Page, Frame: n}))
		if level := must(page.Decode(t.Context())).Pix[0]; int(level) != 10+n {
			t.Errorf("page %d has level %d", n, level)
		}
	}
	outline := must((&Reader{catalog: c}).Outline(t.Context(), "stack.tif"))
	if !outline.Stack || read.Load() != 0 {
		t.Errorf("after a restart, three pages and %+v read %d bytes", outline, read.Load())
	}

	p.write("stack.tif", greyStack(pages, 100))
	if _, err := c.Picture(t.Context(), source); err == nil {
		t.Error("a page was shown from a stack that has been overwritten")
	}
}
