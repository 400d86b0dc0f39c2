package foreground

import (
	"cmp"
	"hash/fnv"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	// leastFrames is the fewest from which a background is learnt.
	leastFrames = 16
	// keptPaths is the most paths that are remembered of a folder, enough for the references of a dozen cameras.
	keptPaths = 1536
)

// Listing collects the paths of photos, in any order, in memory that grows with the folders alone.
type Listing struct{ folders map[string]*folderList }

// folderList counts a folder's photos, and holds a sample that does not depend on the order of listing.
type folderList struct {
	count int
	// names sums the draws of all its photos, and so changes with any of their names.
	names uint64
	files []listedFile
}

type listedFile struct {
	draw uint64
	path string
}

// Add takes a relative path with forward slashes.
func (l *Listing) Add(file string) {
	draw := fnv.New64a()
	draw.Write([]byte(path.Base(file)))
	// Names that differ in their last digits must lie far apart.
	const golden = 0x9e3779b97f4a7c15
	mixed := draw.Sum64() * golden
	mixed = (mixed ^ mixed>>32) * golden
	l.folder(path.Dir(file)).add(&folderList{count: 1, names: mixed, files: []listedFile{{mixed, file}}})
}

func (l *Listing) folder(name string) *folderList {
	if l.folders == nil {
		l.folders = map[string]*folderList{}
	}
	if l.folders[name] == nil {
		l.folders[name] = &folderList{}
	}
	return l.folders[name]
}

func (f *folderList) add(more *folderList) {
	f.count += more.count
	f.names += more.names
	if f.files = append(f.files, more.files...); len(f.files) >= 2*keptPaths {
		f.trim()
	}
}

func (f *folderList) trim() {
	slices.SortFunc(f.files, func(a, b listedFile) int { return cmp.Or(cmp.Compare(a.draw, b.draw), cmp.Compare(a.path, b.path)) })
	f.files = f.files[:min(len(f.files), keptPaths)]
}

// gather hands each folder that is too small, such as that of one day, to its parent.
func (l *Listing) gather() map[string]*folderList {
	depth := func(name string) int { return strings.Count(name, "/") }
	deepest := 0
	for name := range l.folders {
		deepest = max(deepest, depth(name))
	}
	for level := deepest; level >= 0; level-- {
		for _, name := range slices.Collect(maps.Keys(l.folders)) {
			if f := l.folders[name]; depth(name) == level && name != "." && f.count < leastFrames {
				l.folder(path.Dir(name)).add(f)
				delete(l.folders, name)
			}
		}
	}
	for _, f := range l.folders {
		f.trim()
	}
	return l.folders
}
