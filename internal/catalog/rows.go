package catalog

import (
	"crypto/sha256"
	"encoding/binary"

	"labeler/internal/db"
	"labeler/internal/question"
)

// rowMaker turns sightings into the rows that store what is new in them.
type rowMaker struct {
	index *index
	seed  uint64

	rows db.Sightings
	// replaced are the file rows that the new ones make needless.
	replaced []int64

	lastImage int32
	// shots and sources are those seen so far, which the index does not show yet.
	shots   map[shot]int32
	sources map[int32]bool
	files   map[int32]bool
}

// rowsFor returns the rows that would store what is new in sightings, and the rows that these make needless.
func (c *Catalog) rowsFor(sightings []sighting) (rows db.Sightings, replaced []int64) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	m := rowMaker{
		index: c.index, seed: c.options.Seed, lastImage: int32(len(c.index.images)),
		shots: map[shot]int32{}, sources: map[int32]bool{}, files: map[int32]bool{},
	}
	for _, s := range sightings {
		// A file with many parts is seen once for each lot of them.
		if !m.files[s.file] {
			m.files[s.file] = true
			m.add(s)
		}
	}
	return m.rows, m.replaced
}

func (m *rowMaker) add(s sighting) {
	x := m.index
	f := &x.files[s.file]
	rowsBefore := m.itemRows()
	var id int32
	switch {
	case s.stamp.Size == goneSize:
		id = f.image
	case s.problem != "":
		id = x.sourceWithHash(s.content.Hash)
	default:
		id = m.addSource(s)
	}
	itemsChanged := m.itemRows() > rowsBefore
	if !itemsChanged && f.state != unread && f.stamp == s.stamp && f.image == id && x.problems[s.file] == s.problem {
		return
	}
	if f.record != 0 && (f.image == id || f.image == 0) {
		m.replaced = append(m.replaced, f.record)
	}
	m.rows.Files = append(m.rows.Files, db.FileRow{
		ID: x.lastRecord + int64(len(m.rows.Files)) + 1, Path: x.pathOf(f),
		Size: s.stamp.Size, Modified: s.stamp.Modified, Changed: s.stamp.Changed, Image: question.ImageID(id), Problem: s.problem,
	})
}

func (m *rowMaker) itemRows() int { return len(m.rows.Images) + len(m.rows.Parts) + len(m.rows.Placed) }

// addSource returns the id of what a file holds.
func (m *rowMaker) addSource(s sighting) int32 {
	x := m.index
	path := x.file(s.file).path
	id := x.match(s.file, s.content, m.sources)
	if id == 0 {
		id = m.shots[shotOf(s.content)]
	}
	if m.sources[id] {
		m.settle(s) // a copy has the boxes of the first
		return id
	}
	source := s.content
	if id == 0 {
		source = m.addImage(source, path)
		id = int32(source.ID)
	} else if source = x.revised(id, s.file, s.content); source != x.imageRow(id) {
		m.rows.Images = append(m.rows.Images, source)
		if x.isTurned(id, source) {
			m.turn(id, source)
			s = sighting{content: s.content} // its parts are added at the next look, when the known ones have their new places
		}
	}
	m.shots[shotOf(s.content)] = id
	m.sources[id] = true
	m.settle(s)
	if s.listsAllBoxes {
		m.reviseBoxes(id, s.parts)
	}
	known := len(m.rows.Parts)
	m.addParts(source, path, s.parts)
	if s.recalled {
		m.markChosenFrames(m.rows.Parts[known:])
	}
	return id
}

func (m *rowMaker) settle(s sighting) {
	if s.detections.Path != "" {
		m.rows.Placed = append(m.rows.Placed, s.detections)
	}
}

// turn carries a source's parts along to its new orientation, and has the points on each of them turned.
func (m *rowMaker) turn(id int32, source db.ImageRow) {
	x := m.index
	m.rows.Turns = append(m.rows.Turns, x.turnOf(id, source))
	for _, partID := range x.partsOf[id] {
		part := x.turnedPart(partID, source)
		row := partImage(source, part.Part)
		row.ID = part.Image
		row.Draw = x.item(partID).draw
		m.rows.Images = append(m.rows.Images, row)
		m.rows.Parts = append(m.rows.Parts, part)
		m.rows.Turns = append(m.rows.Turns, x.turnOf(partID, source))
	}
}

func (m *rowMaker) addImage(row db.ImageRow, name string) db.ImageRow {
	m.lastImage++
	row.ID = question.ImageID(m.lastImage)
	row.Draw = draw(m.seed, name)
	m.rows.Images = append(m.rows.Images, row)
	return row
}

// addParts adds those that a source does not have yet.
func (m *rowMaker) addParts(source db.ImageRow, path string, parts []db.PartRow) {
	if len(parts) == 0 {
		return
	}
	known := map[string]bool{}
	for _, id := range m.index.partsOf[int32(source.ID)] {
		known[m.index.partOf(id).Suffix()] = true
	}
	for _, part := range parts {
		if known[part.Suffix()] {
			continue
		}
		known[part.Suffix()] = true
		part.Source = source.ID
		part.Image = m.addImage(partImage(source, part.Part), path+part.Suffix()).ID
		m.rows.Parts = append(m.rows.Parts, part)
	}
}

// partImage returns the row of a part in the images table, but for its id and its draw.
func partImage(source db.ImageRow, part question.Part) db.ImageRow {
	row := db.ImageRow{Hash: keyOf(source.Hash, part), Width: source.Width, Height: source.Height}
	if part.IsBox() {
		row.Width = int64(part.Box.Dx())
		row.Height = int64(part.Box.Dy())
	}
	return row
}

// draw is uniform in [0, 1), and independent of the order in which images are read.
func draw(seed uint64, name string) float64 {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, seed), name...))
	return float64(binary.LittleEndian.Uint64(sum[:])>>11) / (1 << 53)
}
