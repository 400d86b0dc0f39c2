package catalog

import (
	"hash/maphash"
	"strings"

	"labeler/internal/db"
	"labeler/internal/features"
	"labeler/internal/fields"
	"labeler/internal/imagefile"
	"labeler/internal/lookup"
)

// fileState is what is known of a path.
type fileState uint8

const (
	unread fileState = iota // found by a scan, and in memory only
	holding
	unreadable
	awaitingFFmpeg
	gone
	fileStates
)

// goneSize marks a file's row in the database once the file is gone.
const goneSize = -1

// none is an absent file or row.
const none = -1

// file is a copy of what is known of a path, which needs no lock.
type file struct {
	fileEntry
	path string
}

// fileEntry is a file as the index keeps it. It has no pointer, since a million would slow every garbage collection.
type fileEntry struct {
	pathText lookup.Text
	stamp    imagefile.Stamp
	// record is the id of its last row in the database, or 0.
	record int64
	// image is the id of its source, or of its last source if it is gone; 0 if it holds none.
	image int32
	// previous and next link the files that hold the same image in a ring.
	previous, next int32
	// folder is its place in the index's folders.
	folder int32
	state  fileState
	// stale says that a scan found another stamp.
	stale bool
}

// index is the database's items and files folded in memory, with the pool of items that have features.
type index struct {
	images  []item // by id - 1
	parts   []db.PartRow
	partsOf map[int32][]int32
	// byHash and byPicture find sources: by a file's bytes, and the latest by its picture.
	byHash    lookup.Table
	byPicture lookup.Table
	aliases   map[int32]features.Hash
	warnings  map[int32]string
	cameras   []string
	byCamera  map[string]int32
	metadata  fields.Metadata
	// pendingBoxes has, by path, the JSON of the boxes that are not parts yet.
	pendingBoxes map[string]string
	boxes        storedBoxes
	// longestClip is the seconds up to which a video is asked about whole.
	longestClip float64
	hasVideos   bool

	files      []fileEntry
	paths      lookup.Texts
	byPath     lookup.Table
	folders    []*folder
	byDir      map[string]int32
	problems   map[int32]string
	lastRecord int64
	// lastSizes has, for sources that a file has ceased to hold, the size of that file.
	lastSizes map[int32]int64

	table features.Table
	// pool and slots give each row's item and its row in the table. They only grow.
	pool, slots []int32
	// outdated holds the items whose rows describe them as they were before they were turned.
	outdated map[int32]bool

	inState [fileStates]int
	// embedded counts the offered items that have features.
	offered, lost, embedded int
}

func newIndex(expected db.SightingCounts) *index {
	sources := expected.Images - expected.Parts
	return &index{
		images: make([]item, 0, expected.Images), parts: make([]db.PartRow, 0, expected.Parts), partsOf: map[int32][]int32{},
		byHash: lookup.New(expected.Images), byPicture: lookup.New(sources),
		aliases: map[int32]features.Hash{}, warnings: map[int32]string{}, cameras: []string{""}, byCamera: map[string]int32{"": 0},
		files: make([]fileEntry, 0, expected.Files), byPath: lookup.New(expected.Files),
		byDir: map[string]int32{}, problems: map[int32]string{}, lastSizes: map[int32]int64{}, outdated: map[int32]bool{},
	}
}

// splitPath returns a path's directory, with its last slash, and its name.
func splitPath(path string) (dir, name string) {
	slash := strings.LastIndexByte(path, '/') + 1
	return path[:slash], path[slash:]
}

func (x *index) pathOf(f *fileEntry) string { return x.paths.Get(f.pathText) }

func (x *index) file(n int32) file { return file{x.files[n], x.pathOf(&x.files[n])} }

func (x *index) fileNamed(path string) (n int32, known bool) {
	return x.byPath.Find(maphash.String(pathSeed, path), x.hasPath(path))
}

func (x *index) hasPath(path string) func(n int32) bool {
	return func(n int32) bool { return x.pathOf(&x.files[n]) == path }
}

// sourceWithHash returns the source whose file has these bytes, or 0.
func (x *index) sourceWithHash(hash features.Hash) int32 {
	id, _ := x.byHash.Find(hash.Short(), x.hasHash(hash))
	return id
}

// hasHash is false of a part, since no file has its hash.
func (x *index) hasHash(hash features.Hash) func(id int32) bool {
	return func(id int32) bool { return x.item(id).hash == hash && x.item(id).part == none }
}

func (x *index) hasPicture(picture features.Hash) func(id int32) bool {
	return func(id int32) bool { return x.item(id).picture == picture }
}

// fileAt returns the file with a path, adding it as unread if it is new.
func (x *index) fileAt(path string) int32 {
	n, ok := x.fileNamed(path)
	if !ok {
		dir, _ := splitPath(path)
		in, known := x.byDir[dir]
		if !known {
			in = int32(len(x.folders))
			x.byDir[strings.Clone(dir)] = in
			x.folders = append(x.folders, &folder{})
		}
		n = int32(len(x.files))
		x.byPath.Put(maphash.String(pathSeed, path), n, x.hasPath(path))
		x.files = append(x.files, fileEntry{pathText: x.paths.Add(path), folder: in})
		x.folders[in].files = append(x.folders[in].files, n)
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
	for i := range s.Images {
		x.applyImage(&s.Images[i])
	}
	for _, r := range s.Parts {
		x.applyPart(r)
	}
	for _, placed := range s.Placed {
		if x.pendingBoxes[placed.Path] == placed.JSON {
			delete(x.pendingBoxes, placed.Path)
		}
	}
	for _, r := range s.Files {
		x.applyFile(r)
	}
}

// applyFile also settles the standing of the file's items, which change only together with a file.
func (x *index) applyFile(r db.FileRow) {
	n := x.fileAt(r.Path)
	f := &x.files[n]
	if f.state == holding {
		x.unlink(n)
		x.restand(f.image)
		if int32(r.Image) != f.image || stateOf(r) != holding {
			x.lastSizes[f.image] = f.stamp.Size
		}
	}
	f.stamp = imagefile.Stamp{Size: r.Size, Modified: r.Modified, Changed: r.Changed}
	f.record = r.ID
	f.stale = false
	f.image = int32(r.Image)
	x.setState(n, stateOf(r))
	if f.state == holding {
		x.link(n)
	} else if f.image != 0 && !x.item(f.image).present {
		x.item(f.image).file = n
	}
	if f.image != 0 {
		x.restand(f.image)
	}
	setUnlessZero(x.problems, n, r.Problem)
	x.admit(n)
	x.lastRecord = r.ID
	x.folders[f.folder].lastRecord = r.ID
}

func stateOf(r db.FileRow) fileState {
	switch {
	case r.Size == goneSize:
		return gone
	case r.Problem == "":
		return holding
	case strings.HasPrefix(r.Problem, videoProblem):
		return awaitingFFmpeg
	}
	return unreadable
}

// link puts a file last in the ring of its source.
func (x *index) link(n int32) {
	f := &x.files[n]
	source := x.item(f.image)
	if !source.present {
		source.present = true
		source.file = n
		f.previous = n
		f.next = n
		return
	}
	f.previous = x.files[source.file].previous
	f.next = source.file
	x.files[f.previous].next = n
	x.files[f.next].previous = n
}

func (x *index) unlink(n int32) {
	f := &x.files[n]
	source := x.item(f.image)
	x.files[f.previous].next = f.next
	x.files[f.next].previous = f.previous
	if f.next == n {
		source.present = false
	} else if source.file == n {
		source.file = f.next
	}
}
