package labelfile

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// root is a folder in a file's paths that may stand for the image folder, as /old/photos/ does in /old/photos/a.jpg.
type root struct {
	name    string
	example guess
	found   int // rows that it leads to an image
	rows    int // rows that lie in it
	doubt   string
}

// settleRoots decides which folder of the file is the image folder, and withdraws the guesses that rest on another.
func (m *matcher) settleRoots(guesses []guess) {
	byName := map[string]*root{}
	var roots []*root
	for _, g := range guesses {
		if g.index < 0 {
			continue
		}
		if byName[g.root] == nil {
			byName[g.root] = &root{name: g.root, example: g}
			roots = append(roots, byName[g.root])
		}
		byName[g.root].found++
	}
	for _, g := range guesses {
		for ending := range endings(g.name) {
			if r := byName[strings.TrimSuffix(g.name, ending)]; r != nil {
				r.rows++
			}
		}
	}
	m.rejectRivals(roots, byName)
	for i, g := range guesses {
		if r := byName[g.root]; g.index >= 0 && r.doubt != "" {
			guesses[i] = guess{index: notFound, doubt: r.doubt}
		}
	}
}

func (m *matcher) rejectRivals(roots []*root, byName map[string]*root) {
	ours := strings.Split(strings.Trim(foldPath(cleanPath(m.location)), "/"), "/")
	named := slices.ContainsFunc(roots, func(r *root) bool { return r.name != "" && r.lastFolder() == ours[len(ours)-1] })
	var open []*root
	for _, r := range roots {
		switch {
		case r.name == "":
		case r.liesInAnother(byName), named && r.lastFolder() != ours[len(ours)-1], m.contradicts(r, ours):
			r.reject()
		default:
			open = append(open, r)
		}
	}
	if len(roots) == 1 && len(open) == 1 && m.restsOnANumber(open[0], ours[len(ours)-1]) {
		open[0].reject()
	}
	if len(open) < 2 {
		return
	}
	// A folder of which only the odd name fits is not ours, if there is one that fits well.
	fitsWell := func(r *root) bool { return 2*r.found > r.rows }
	if slices.ContainsFunc(open, fitsWell) {
		for _, r := range open {
			if !fitsWell(r) {
				r.doubt = guess{index: notFound}.reason()
			}
		}
		open = slices.DeleteFunc(open, func(r *root) bool { return !fitsWell(r) })
	}
	// Folders such as train and test may have been poured into one, but video1 and video2 number their frames alike.
	series := map[string][]*root{}
	for _, r := range open {
		key := inSeries(strings.TrimSuffix(r.name, "/"))
		series[key] = append(series[key], r)
	}
	for _, rivals := range series {
		if len(rivals) < 2 {
			continue
		}
		for _, r := range rivals {
			r.doubt = fmt.Sprintf("the image folder could be %q or %q; say which, as in --paths %[1]q=", rivals[0].name, rivals[1].name)
		}
	}
}

func (r *root) reject() {
	r.doubt = fmt.Sprintf("it lies in %q, which is not the image folder; if it is, say --paths %[1]q=", r.name)
}

// counterName matches the names that cameras and frame grabbers give anew in every folder.
var counterName = regexp.MustCompile(`(?i)^(img|image|frame|dsc[fn]?|pict|imag|rcnx|ek)?[_ -]?\d+\.\w+$`)

// restsOnANumber reports whether nothing but a counter speaks for taking one named folder for another, as with
// north/IMG_0001.JPG in south. A name such as images says nothing of which folder it is.
func (m *matcher) restsOnANumber(r *root, ours string) bool {
	isNamed := func(folder string) bool {
		return !wrappingFolder.MatchString(folder) && !splitFolder.MatchString(folder)
	}
	if m.foldersAreClasses || r.lastFolder() == ours || !isNamed(r.lastFolder()) || !isNamed(ours) || !counterName.MatchString(m.index.paths[r.example.index]) {
		return false
	}
	_, known := m.sameFile(r)
	return !known
}

func (r *root) folders() []string  { return strings.Split(strings.Trim(foldPath(r.name), "/"), "/") }
func (r *root) lastFolder() string { return path.Base(foldPath(r.name)) }

func (r *root) isAbsolute() bool {
	return strings.HasPrefix(r.name, "/") || strings.HasPrefix(r.name, "../") || strings.Contains(r.name, ":/")
}

// liesInAnother keeps /photos/gone/1.jpg from matching 1.jpg when other rows show that the folder is /photos.
func (r *root) liesInAnother(roots map[string]*root) bool {
	for end := range len(r.name) {
		if roots[r.name[:end]] != nil && (end > 0 || !r.isAbsolute()) {
			return true
		}
	}
	return false
}

// contradicts reports whether a root is known to be another folder than ours. A folder that has only
// been renamed or moved is not. The files tell, where both are at hand, and otherwise the names do.
func (m *matcher) contradicts(r *root, ours []string) bool {
	if same, known := m.sameFile(r); known {
		return !same
	}
	theirs := r.folders()
	for len(theirs) > 0 && len(ours) > 0 && theirs[len(theirs)-1] == ours[len(ours)-1] {
		theirs = theirs[:len(theirs)-1]
		ours = ours[:len(ours)-1]
	}
	if len(theirs) == 0 || len(ours) == 0 {
		return false
	}
	if inSeries(theirs[len(theirs)-1]) == inSeries(ours[len(ours)-1]) {
		return true
	}
	// Two folders of one parent are two folders, but /home/a and /home/b may be one person's and another's copy.
	isLast := len(theirs) == len(r.folders())
	return isLast && len(theirs) > 1 && len(ours) > 1 && theirs[len(theirs)-2] == ours[len(ours)-2]
}

// sameFile compares one image with the file that its row names, if that lies on this computer.
func (m *matcher) sameFile(r *root) (same, known bool) {
	ourPath := m.index.paths[r.example.index]
	ours, err := fileStart(filepath.Join(m.location, ourPath))
	if err != nil {
		return false, false
	}
	theirs := filepath.FromSlash(r.name + ourPath)
	candidates := []string{theirs}
	if !filepath.IsAbs(theirs) {
		beside := strings.Repeat("../", len(r.folders()))
		candidates = []string{filepath.Join(m.location, beside, theirs), filepath.Join(m.location, "..", theirs)}
	}
	for _, candidate := range candidates {
		if start, err := fileStart(candidate); err == nil {
			return bytes.Equal(start, ours), true
		}
	}
	return false, false
}

func fileStart(name string) ([]byte, error) {
	const enough = 1 << 18
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, enough))
}

var (
	digits     = regexp.MustCompile(`\d+`)
	lastLetter = regexp.MustCompile(`(?i)(site|cam|camera|plate|plot|video|[ _-])[a-z]$`)
)

// inSeries is equal for the names of one series, such as video1 and video2, or siteA and siteB.
func inSeries(name string) string {
	return lastLetter.ReplaceAllString(digits.ReplaceAllString(name, "#"), "$1#")
}
