package labelfile

import (
	"slices"
	"strings"

	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// The columns of the CSV that belong to no question, and the endings of those that describe one.
const (
	columnPath       = "file_name"
	columnCantTell   = "cant_tell"
	columnSource     = "source"
	columnAnnotator  = "annotator"
	columnLabelledAt = "labelled_at"
	columnCapturedAt = "captured_at"
	columnSplit      = "split"
	columnSettled    = "settled"
	columnAudit      = "audit"

	suffixSource     = "_source"
	suffixConfidence = "_confidence"
	suffixSD         = "_sd"
)

// pathColumns are the names that people and programs give the column of images, best first.
var pathColumns = []string{
	columnPath, "file_path", "filepath", "image_path", "img_path", "path", "filename", "file", "image_file",
	"image_name", "image", "img", "photo", "fname",
}

var timeColumns = []string{columnLabelledAt, "labeled_at"}

// folderColumns hold the first part of the path, in tables that split it in two.
var folderColumns = []string{"relativepath", "relative_path", "folder", "directory"}

func namesPaths(cell string) bool {
	return slices.Contains(pathColumns, columnKey(cell))
}

func namesImage(cell string) bool {
	return imagefile.KindOf(strings.TrimSpace(cell)) == imagefile.Image
}

// header finds a table's columns by name, and remembers which have been claimed.
type header struct {
	record
	keys    []string
	claimed []bool
	path    int
	twice   string // a claimed name that two columns have
}

// findHeader splits a table into its header and the rows below, passing over titles.
func findHeader(t *table) (*header, []record, error) {
	if len(t.records) == 0 {
		return nil, nil, invalid("the file is empty")
	}
	top := t.records[:min(len(t.records), maxTitleRows)]
	first := slices.IndexFunc(top, func(r record) bool { return len(r.cells) > 1 && slices.ContainsFunc(r.cells, namesImage) })
	at := -1
	for i, r := range top {
		if slices.ContainsFunc(r.cells, namesPaths) && !slices.ContainsFunc(r.cells, namesImage) && (at < 0 || len(r.cells) > len(top[at].cells)) {
			at = i
		}
	}
	named := at >= 0
	if !named {
		at = first - 1
	}
	if at < 0 {
		return nil, nil, invalid("no header was found; the first row must name the columns, such as file_name and species")
	}
	h := &header{record: top[at], claimed: make([]bool, len(top[at].cells))}
	for _, name := range h.cells {
		h.keys = append(h.keys, columnKey(name))
	}
	if h.path = h.claim(pathColumns...); !named {
		if h.path = slices.IndexFunc(top[first].cells, namesImage); h.path >= len(h.cells) {
			return nil, nil, invalid("line %d: the column of images has no name; call it file_name", h.line)
		}
		h.claimed[h.path] = true
	}
	if h.path < 0 {
		return nil, nil, invalid("line %d: there is no file_name column", h.line)
	}
	return h, t.records[at+1:], nil
}

// claim returns the free column with the first of these names that the header has, or -1.
func (h *header) claim(names ...string) int {
	for _, name := range names {
		key, found, matches := columnKey(name), -1, 0
		for i := range h.keys {
			if h.keys[i] != key || h.claimed[i] {
				continue
			}
			if exact := h.name(i) == name; found < 0 || (exact && h.name(found) != name) {
				found, matches = i, 1
			} else if h.name(i) == h.name(found) {
				matches++
			}
		}
		if matches > 1 {
			h.twice = name
		}
		if found >= 0 {
			h.claimed[found] = true
			return found
		}
	}
	return -1
}

func (h *header) name(column int) string {
	return unguardText(h.cell(column))
}

// free lists the named columns that nothing has claimed.
func (h *header) free() []int {
	var columns []int
	for i, claimed := range h.claimed {
		if !claimed && h.keys[i] != "" {
			columns = append(columns, i)
		}
	}
	return columns
}

// freePoints lists the NAME of every free pair of columns NAME_x and NAME_y.
func (h *header) freePoints() []string {
	var points []string
	for _, i := range h.free() {
		stem, isX := strings.CutSuffix(h.keys[i], "_x")
		if y := slices.Index(h.keys, stem+"_y"); isX && stem != "" && y >= 0 && !h.claimed[y] {
			name := []rune(question.CleanName(h.name(i)))
			points = append(points, strings.TrimSpace(string(name[:len(name)-len("_x")])))
		}
	}
	return points
}
