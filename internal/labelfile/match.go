package labelfile

import (
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Unmatched is a row whose image could not be told.
type Unmatched struct {
	Line   int    `json:"line"`
	Path   string `json:"file_name"`
	Reason string `json:"reason"`
}

// Match finds each row's image among paths, which are relative to the image folder. It returns for each row
// an index into paths, or -1 for the rows that it lists as unmatched.
//
// A row may spell its path with backslashes, from another starting folder, as a bare name, in another letter
// case or without its extension, as long as that leaves no doubt.
func Match(rows []Row, paths []string) (indices []int, unmatched []Unmatched) {
	exact := make(map[string]int, len(paths))
	for i, p := range paths {
		exact[p] = i
	}
	var loose *pathIndex
	guesses := make([]guess, len(rows))
	for i, row := range rows {
		if index, ok := exact[row.Path]; ok {
			guesses[i] = guess{index: index, name: row.Path, rooted: true}
			continue
		}
		if loose == nil {
			loose = newPathIndex(paths, exact)
		}
		guesses[i] = loose.find(row.Path)
		for _, alias := range row.aliases {
			if guesses[i].index == notFound {
				guesses[i] = loose.find(alias)
				guesses[i].name = cleanPath(row.Path)
			}
		}
	}
	if loose != nil {
		rejectStrayRoots(guesses)
		rejectSharedTargets(guesses, paths)
	}
	indices = make([]int, len(rows))
	for i, g := range guesses {
		if indices[i] = max(g.index, notFound); g.index < 0 {
			unmatched = append(unmatched, Unmatched{rows[i].Line, rows[i].Path, g.reason()})
		}
	}
	return indices, unmatched
}

const (
	notFound  = -1
	ambiguous = -2
)

// guess is where one row's path leads.
type guess struct {
	index  int
	name   string // the row's path, cleaned
	rooted bool   // name is root followed by the whole path of the image
	root   string
	doubt  string
}

func (g guess) reason() string {
	switch {
	case g.doubt != "":
		return g.doubt
	case g.index == ambiguous:
		return "several images have this name; give its folder too"
	}
	return "no such image in the folder"
}

// pathIndex finds paths by their folded spelling: whole, or by any ending with or without the extension.
type pathIndex struct {
	exact, whole, endings map[string]int
}

func newPathIndex(paths []string, exact map[string]int) *pathIndex {
	x := &pathIndex{exact, make(map[string]int, len(paths)), make(map[string]int, 2*len(paths))}
	note := func(in map[string]int, key string, index int) {
		if other, taken := in[key]; taken && other != index {
			index = ambiguous
		}
		in[key] = index
	}
	for i, p := range paths {
		folded := foldPath(p)
		note(x.whole, folded, i)
		for ending, more := folded, true; more; _, ending, more = strings.Cut(ending, "/") {
			note(x.endings, ending, i)
			note(x.endings, strings.TrimSuffix(ending, path.Ext(ending)), i)
		}
		note(x.endings, asUploaded(path.Base(folded)), i)
	}
	return x
}

func (x *pathIndex) find(name string) guess {
	name = cleanPath(name)
	for ending, more := name, true; more; _, ending, more = strings.Cut(ending, "/") {
		index, ok := x.exact[ending]
		if !ok {
			index, ok = x.whole[foldPath(ending)]
		}
		if ok {
			return guess{index: index, name: name, rooted: true, root: strings.TrimSuffix(name, ending)}
		}
		if len(ending) == len(name) {
			if index, ok := x.endings[foldPath(name)]; ok {
				return guess{index: index, name: name}
			}
		}
	}
	return guess{index: notFound, name: name}
}

func cleanPath(name string) string {
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func foldPath(name string) string {
	return strings.ToLower(norm.NFC.String(name))
}

// rejectStrayRoots keeps /photos/gone/1.jpg from matching 1.jpg when other rows show that the folder is /photos.
func rejectStrayRoots(guesses []guess) {
	roots := map[string]bool{}
	for _, g := range guesses {
		if g.rooted && g.index >= 0 {
			roots[g.root] = true
		}
	}
	for i, g := range guesses {
		absolute := strings.HasPrefix(g.root, "/") || strings.HasPrefix(g.root, "../") || strings.Contains(g.root, ":/")
		for end := range len(g.root) {
			if roots[g.root[:end]] && (end > 0 || !absolute) {
				guesses[i].index = notFound
			}
		}
	}
}

// rejectSharedTargets withdraws guesses by which a/1.jpg and b/1.jpg would both lead to 1.jpg.
func rejectSharedTargets(guesses []guess, paths []string) {
	longest := map[int]string{}
	shared := map[int]bool{}
	for _, g := range guesses {
		if g.index < 0 {
			continue
		}
		short, long := foldPath(g.name), longest[g.index]
		if len(short) > len(long) {
			short, long = long, short
		}
		longest[g.index] = long
		if !strings.HasSuffix(long, short) {
			shared[g.index] = true
		}
	}
	for i, g := range guesses {
		if shared[g.index] && g.name != paths[g.index] {
			guesses[i] = guess{index: ambiguous, doubt: fmt.Sprintf("this and another path in the file could both mean %s", paths[g.index])}
		}
	}
}
