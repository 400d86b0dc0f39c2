package labelfile

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Unmatched is a row that is left out, wholly or in part.
type Unmatched struct {
	Line   int    `json:"line"`
	Path   string `json:"file_name"`
	Reason string `json:"reason"`
}

func (f *File) leaveOut(row *Row, format string, args ...any) {
	f.LeftOut = append(f.LeftOut, Unmatched{row.Line, row.Path, fmt.Sprintf(format, args...)})
}

// match finds each row's file among paths, which are relative to the image folder at location. It returns for
// each row an index into paths, or -1 for the rows that it adds to Unfound, and says in Mapping how it read them.
//
// A row may spell its path with backslashes, as a link, from another starting folder, as a bare name, in another
// letter case or without its extension, as long as that leaves no doubt and no folder contradicts it.
func (f *File) match(location string, paths []string) (indices []int) {
	m := &matcher{location: location, index: newPathIndex(paths), foldersAreClasses: f.Format == formatFolders}
	if f.Format == formatDeepLabCut {
		m.index.indexDLCCopies(dlcPrefix(location))
	}
	var guesses []guess
	if f.paths != "" {
		guesses = m.follow(f.Rows, f.paths)
	} else {
		guesses = m.bestSpelling(f.Rows)
	}
	indices = make([]int, len(f.Rows))
	for i, g := range guesses {
		indices[i] = max(g.index, notFound)
		if g.index < 0 {
			f.Unfound = append(f.Unfound, Unmatched{f.Rows[i].Line, f.Rows[i].Path, g.reason()})
		} else if row := &f.Rows[i]; f.Mapping == "" && cleanPath(row.Path) != paths[g.index] {
			f.Mapping = fmt.Sprintf("The file's %q is the image folder's %q, and other paths are read alike.", row.Path, paths[g.index])
		}
	}
	return indices
}

const (
	notFound  = -1
	ambiguous = -2
)

// guess is where one row's path leads.
type guess struct {
	index int
	name  string // the row's path, cleaned
	root  string // what name has before the whole path of the image
	doubt string
}

func (g guess) reason() string {
	switch {
	case g.doubt != "":
		return g.doubt
	case g.index == ambiguous:
		return "several images have this name; give its folder too, in the file or with --paths =FOLDER"
	}
	return "no such image in the folder"
}

type matcher struct {
	location          string
	index             *pathIndex
	foldersAreClasses bool
}

// follow applies the user's mapping FROM=TO, and guesses no other.
func (m *matcher) follow(rows []Row, mapping string) []guess {
	from, to, _ := strings.Cut(mapping, "=")
	guesses := make([]guess, len(rows))
	for i, row := range rows {
		rest := cleanPath(row.Path)
		inside := true
		if from != "" {
			rest, inside = strings.CutPrefix(rest, strings.TrimSuffix(cleanPath(from), "/")+"/")
		}
		if !inside {
			guesses[i] = guess{index: notFound, doubt: fmt.Sprintf("it does not lie in %q", from)}
			continue
		}
		guesses[i] = guess{index: m.index.whole(path.Join(cleanPath(to), rest))}
	}
	return guesses
}

// bestSpelling settles on the rows' paths or, if those fail, on one of their aliases.
func (m *matcher) bestSpelling(rows []Row) []guess {
	best := m.try(rows, func(row *Row) string { return row.Path })
	aliases := 0
	for _, row := range rows {
		aliases = max(aliases, len(row.aliases))
	}
	for level := 0; level < aliases && !m.isSettled(best); level++ {
		guesses := m.try(rows, func(row *Row) string {
			if level >= len(row.aliases) {
				return row.Path
			}
			return row.aliases[level]
		})
		if !m.foldersAreClasses {
			m.rejectOtherFolders(rows, guesses)
		}
		if countFound(guesses) > countFound(best) || (countFound(best) == 0 && m.isSettled(guesses)) {
			best = guesses
		}
	}
	m.rejectDeeperFiles(rows, best)
	return best
}

// isSettled reports whether a spelling has led to images, even to some that its folders then ruled out.
// The folders of classes rule nothing out, unless they are our own.
func (m *matcher) isSettled(guesses []guess) bool {
	return slices.ContainsFunc(guesses, func(g guess) bool {
		if m.foldersAreClasses {
			return g.index >= 0 && g.root == "" && strings.Contains(g.name, "/")
		}
		return g.index >= 0 || g.doubt != ""
	})
}

func countFound(guesses []guess) (found int) {
	for _, g := range guesses {
		if g.index >= 0 {
			found++
		}
	}
	return found
}

// rejectOtherFolders keeps the bare name of an image of camera2 from leading into camera1.
func (m *matcher) rejectOtherFolders(rows []Row, guesses []guess) {
	folderOf := func(name string) string { return foldPath(path.Base(path.Dir(cleanPath(name)))) }
	for i, g := range guesses {
		if g.index < 0 || strings.Contains(g.name, "/") {
			continue
		}
		ours := folderOf(m.index.paths[g.index])
		if slices.ContainsFunc(append([]string{rows[i].Path}, rows[i].aliases...), func(spelling string) bool {
			theirs := folderOf(spelling)
			return theirs != ours && inSeries(theirs) == inSeries(ours)
		}) {
			guesses[i] = guess{index: notFound}
		}
	}
}

// rejectDeeperFiles keeps a row that names the file's top folder from leading into a folder below it.
func (m *matcher) rejectDeeperFiles(rows []Row, guesses []guess) {
	above := func(g guess) string {
		ours := strings.Split(m.index.paths[g.index], "/")
		return path.Join(ours[:max(0, len(ours)-1-strings.Count(g.name, "/"))]...)
	}
	if !slices.ContainsFunc(rows, func(row Row) bool { return row.atTop }) {
		return
	}
	tops := map[string]bool{}
	for i, g := range guesses {
		if g.index >= 0 && !rows[i].atTop {
			tops[above(g)] = true
		}
	}
	for i, g := range guesses {
		if g.index >= 0 && rows[i].atTop && len(tops) > 0 && !tops[above(g)] {
			guesses[i] = guess{index: notFound}
		}
	}
}

func (m *matcher) try(rows []Row, spelling func(*Row) string) []guess {
	guesses := make([]guess, len(rows))
	for i := range rows {
		guesses[i] = m.index.find(spelling(&rows[i]))
	}
	if m.index.guessed {
		m.settleRoots(guesses)
	}
	m.rejectSharedTargets(rows, guesses)
	return guesses
}

// rejectSharedTargets withdraws guesses by which a/1.jpg and b/1.jpg would both lead to 1.jpg.
func (m *matcher) rejectSharedTargets(rows []Row, guesses []guess) {
	paths := m.index.paths
	first := make([]int32, len(paths)) // the first row that leads to each, counted from 1
	shared := map[int]bool{}
	for i, g := range guesses {
		if g.index < 0 {
			continue
		}
		if first[g.index] == 0 {
			first[g.index] = int32(i + 1)
		} else if other, own := m.fileOf(&rows[first[g.index]-1]), m.fileOf(&rows[i]); other != own && !sameEnding(other, own) {
			shared[g.index] = true
		}
	}
	for i, g := range guesses {
		if shared[g.index] && cleanPath(rows[i].Path) != paths[g.index] {
			guesses[i] = guess{index: ambiguous, doubt: fmt.Sprintf("this and another path in the file could both mean %s", paths[g.index])}
		}
	}
}

// fileOf returns the path by which a row tells its file from others. One file's frames or boxes lie in several class folders.
func (m *matcher) fileOf(row *Row) string {
	if m.foldersAreClasses && (row.frame != nil || row.box != nil) {
		return row.aliases[len(row.aliases)-1]
	}
	return row.Path
}

// sameEnding reports whether one path is the other with more folders before it.
func sameEnding(a, b string) bool {
	a = "/" + stem(foldPath(cleanPath(linkedPath(a))))
	b = "/" + stem(foldPath(cleanPath(linkedPath(b))))
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}
