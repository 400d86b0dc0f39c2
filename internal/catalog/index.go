package catalog

import (
	"strings"
	"time"

	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// fileState is what is known of a path.
type fileState uint8

const (
	unread fileState = iota // found by a scan, and in memory only
	holding
	unreadable
	video
	gone
	fileStates
)

// goneSize marks a file's row in the database once the file is gone.
const goneSize = -1

// none is an absent file or row.
const none = -1

type file struct {
	path  string
	stamp imagefile.Stamp
	// record is the id of its last row in the database, or 0.
	record int64
	// image is the id of its content, or of its last content if it is gone; 0 if that is no image.
	image int32
	// previous and next link the files that hold the same image in a ring.
	previous, next int32
	folder         *folder
	state          fileState
	// stale says that a scan found another stamp.
	stale bool
}

// content is what is known of an image.
type content struct {
	hash          features.Hash
	capturedAt    int64
	draw          float64
	width, height int32
	// file holds it, or was the last to.
	file    int32
	row     int32
	present bool
}

// index is the database's images and files folded in memory, with the pool of images that have features.
type index struct {
	images []content // by id - 1
	files  []file
	byHash map[features.Hash]int32
	// byPath has each path's hash for a key, so that the garbage collector need not read it.
	byPath     map[features.Hash]int32
	folders    map[string]*folder
	problems   map[int32]string
	lastRecord int64

	table features.Table
	// pool and slots give each row's image and its row in the table. They only grow.
	pool, slots []int32

	inState           [fileStates]int
	present, embedded int
}

func newIndex(known db.Sightings) *index {
	x := &index{
		images: make([]content, 0, len(known.Images)), byHash: make(map[features.Hash]int32, len(known.Images)),
		files: make([]file, 0, len(known.Files)), byPath: make(map[features.Hash]int32, len(known.Files)),
		folders: map[string]*folder{}, problems: map[int32]string{},
	}
	x.apply(known)
	return x
}

func (x *index) has(id question.ImageID) bool { return id >= 1 && int(id) <= len(x.images) }

func (x *index) describe(id question.ImageID) question.Image {
	img := &x.images[id-1]
	out := question.Image{ID: id, Width: int(img.width), Height: int(img.height), Draw: img.draw, Missing: !img.present}
	if img.file != none {
		out.Path = x.files[img.file].path
	}
	if img.capturedAt != 0 {
		out.CapturedAt = time.UnixMilli(img.capturedAt).UTC()
	}
	return out
}

// splitPath returns a path's directory, with its last slash, and its name.
func splitPath(path string) (dir, name string) {
	slash := strings.LastIndexByte(path, '/') + 1
	return path[:slash], path[slash:]
}

// fileAt returns the file with a path, adding it as unread if it is new.
func (x *index) fileAt(path string) int32 {
	key := features.HashOf([]byte(path))
	n, ok := x.byPath[key]
	if !ok {
		dir, _ := splitPath(path)
		in := x.folders[dir]
		if in == nil {
			in = &folder{}
			x.folders[dir] = in
		}
		n = int32(len(x.files))
		x.byPath[key] = n
		x.files = append(x.files, file{path: path, folder: in})
		in.files = append(in.files, n)
		x.inState[unread]++
	}
	return n
}

func (x *index) setState(n int32, state fileState) {
	x.inState[x.files[n].state]--
	x.files[n].state = state
	x.inState[state]++
}

// apply folds in rows that follow those already folded.
func (x *index) apply(s db.Sightings) {
	for _, r := range s.Images {
		x.byHash[r.Hash] = int32(r.ID)
		x.images = append(x.images, content{
			hash: r.Hash, capturedAt: r.CapturedAt, draw: r.Draw, width: int32(r.Width), height: int32(r.Height), file: none, row: none,
		})
	}
	for _, r := range s.Files {
		n := x.fileAt(r.Path)
		f := &x.files[n]
		if f.state == holding {
			x.unlink(n)
		}
		delete(x.problems, n)
		f.stamp, f.record, f.image, f.stale = imagefile.Stamp{Size: r.Size, Modified: r.Modified}, r.ID, int32(r.Image), false
		x.setState(n, stateOf(r))
		if f.state == holding {
			x.link(n)
		} else if f.image != 0 && !x.images[f.image-1].present {
			x.images[f.image-1].file = n
		}
		if r.Problem != "" {
			x.problems[n] = r.Problem
		}
		x.admit(n)
		x.lastRecord, f.folder.lastRecord = r.ID, r.ID
	}
}

func stateOf(r db.FileRow) fileState {
	switch {
	case r.Size == goneSize:
		return gone
	case r.Problem == "":
		return holding
	case imagefile.KindOf(r.Path) == imagefile.Video:
		return video
	}
	return unreadable
}

// link puts a file last in the ring of its image.
func (x *index) link(n int32) {
	f := &x.files[n]
	img := &x.images[f.image-1]
	if !img.present {
		img.file, f.previous, f.next = n, n, n
		x.setPresent(img, true)
		return
	}
	f.previous, f.next = x.files[img.file].previous, img.file
	x.files[f.previous].next, x.files[f.next].previous = n, n
}

func (x *index) unlink(n int32) {
	f := &x.files[n]
	img := &x.images[f.image-1]
	x.files[f.previous].next, x.files[f.next].previous = f.next, f.previous
	if f.next == n {
		x.setPresent(img, false)
	} else if img.file == n {
		img.file = f.next
	}
}

func (x *index) setPresent(img *content, present bool) {
	change := -1
	if img.present = present; present {
		change = 1
	}
	x.present += change
	if img.row != none {
		x.embedded += change
	}
}

// admit adds a file's image to the pool if the table has features for it. A missing image is
// admitted too, since its labels still teach the model.
func (x *index) admit(n int32) {
	f := &x.files[n]
	if x.table == nil || f.image == 0 || x.images[f.image-1].row != none {
		return
	}
	if slot, ok := x.table.Find(x.images[f.image-1].hash, f.path); ok {
		x.addRow(f.image, slot)
	}
}

func (x *index) addRow(id int32, slot int) {
	img := &x.images[id-1]
	img.row = int32(len(x.pool))
	x.pool, x.slots = append(x.pool, id), append(x.slots, int32(slot))
	if img.present {
		x.embedded++
	}
}

func (x *index) admitAll() {
	for n := range x.files {
		x.admit(int32(n))
	}
	// The path of an overwritten image now stands for another, so only its content can find it.
	for i := range x.images {
		if img := &x.images[i]; img.row == none {
			if slot, ok := x.table.Find(img.hash, ""); ok {
				x.addRow(int32(i+1), slot)
			}
		}
	}
}
