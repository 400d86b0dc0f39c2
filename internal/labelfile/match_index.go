package labelfile

import (
	"iter"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"labeler/internal/imagefile"
)

// pathIndex finds the paths of the image folder by the ways in which files spell them.
type pathIndex struct {
	paths []string
	exact map[string]int
	// copies holds the paths that an export gave to copies of the images.
	copies map[string]int
	// guessed says that a spelling was not exact. Only then are the folded paths and their endings indexed,
	// each with and without its extension.
	guessed         bool
	folded, endings map[string]int
}

func newPathIndex(paths []string) *pathIndex {
	x := &pathIndex{paths: paths, exact: make(map[string]int, len(paths))}
	for i, p := range paths {
		x.exact[p] = i
	}
	return x
}

func addSpelling(to map[string]int, spelling string, index int) {
	if other, taken := to[spelling]; taken && other != index {
		index = ambiguous
	}
	to[spelling] = index
}

func (x *pathIndex) indexDLCCopies(prefix string) {
	x.copies = make(map[string]int, len(x.paths))
	for i, p := range x.paths {
		addSpelling(x.copies, dlcCopyPath(prefix+p), i)
	}
}

func (x *pathIndex) indexLoosely() {
	if x.guessed {
		return
	}
	x.guessed = true
	x.folded = make(map[string]int, 2*len(x.paths))
	x.endings = make(map[string]int, 2*len(x.paths))
	for i, p := range x.paths {
		folded := foldPath(p)
		addSpelling(x.folded, folded, i)
		addSpelling(x.folded, stem(folded), i)
		for ending := range endings(folded) {
			addSpelling(x.endings, ending, i)
			addSpelling(x.endings, stem(ending), i)
		}
		addSpelling(x.endings, asUploaded(path.Base(folded)), i)
	}
}

// whole returns the path that name spells from its first folder on.
func (x *pathIndex) whole(name string) int {
	if index, ok := x.exact[name]; ok {
		return index
	}
	x.indexLoosely()
	if index, ok := x.folded[foldPath(name)]; ok {
		return index
	}
	return notFound
}

func (x *pathIndex) find(spelling string) guess {
	if index, ok := x.exact[spelling]; ok {
		return guess{index: index, name: spelling}
	}
	if index, ok := x.copies[cleanPath(spelling)]; ok {
		return guess{index: index, name: cleanPath(spelling)}
	}
	x.indexLoosely()
	name := cleanPath(linkedPath(spelling))
	if upload := uploadedName.FindStringSubmatch(name); upload != nil {
		if g := x.findPath(path.Base(name)); g.index != notFound {
			return g
		}
		return x.findPath(upload[1])
	}
	return x.findPath(name)
}

func (x *pathIndex) findPath(name string) guess {
	for ending := range endings(name) {
		if index := x.whole(ending); index != notFound {
			return guess{index: index, name: name, root: strings.TrimSuffix(name, ending)}
		}
		if len(ending) == len(name) {
			if index, ok := x.endings[foldPath(name)]; ok {
				return guess{index: index, name: name}
			}
		}
	}
	return guess{index: notFound, name: name}
}

// endings yields a path, and then what is left as each folder is taken from its front.
func endings(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(name); {
			_, name, more = strings.Cut(name, "/")
		}
	}
}

func cleanPath(name string) string {
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func foldPath(name string) string {
	return strings.ToLower(norm.NFC.String(name))
}

// stem is a path without the extension of an image or a video.
func stem(name string) string {
	if imagefile.KindOf(name) == imagefile.Other {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// uploadedName finds the name of a file that was uploaded to Label Studio, which puts a random prefix before it.
var uploadedName = regexp.MustCompile(`(?:^|/)upload/(?:\d+/)?(?:(?:[0-9a-f-]{36}|[0-9a-f]{8})-)?([^/]+)$`)

// linkedPath returns the path behind a URL or one of Label Studio's links, and any other text as it is.
func linkedPath(link string) string {
	_, local, isLocal := strings.Cut(link, "local-files/?d=")
	switch {
	case isLocal:
		link = local
	case strings.Contains(link, "://"):
		link, _, _ = strings.Cut(link, "?")
	case !strings.HasPrefix(link, "/data/upload/"):
		return link
	}
	if decoded, err := url.PathUnescape(link); err == nil {
		return decoded
	}
	return link
}

// asUploaded is what Label Studio makes of the name of an uploaded file.
func asUploaded(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return '_'
		}
		return pick(unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r), r, -1)
	}, name)
}
