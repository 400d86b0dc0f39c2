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

	suffixAnnotator  = "_" + columnAnnotator
	suffixLabelledAt = "_" + columnLabelledAt
	suffixCheck      = "_check"
)

var fixedColumns = []string{
	columnPath, columnCantTell, columnSource, columnAnnotator, columnLabelledAt, columnCapturedAt, columnSplit, columnSettled, question.UnnameableName,
}

// pathColumns are the names that people and programs give the column of images, best first.
var pathColumns = []string{
	columnPath, "file_path", "filepath", "image_path", "img_path", "path", "filename", "file", "image_file", "image_filename",
	"image_name", "imagename", "img_name", "image", "img", "photo", "fname", "image_url",
}

// idColumns name images without their extension, in tables that have no better column.
var idColumns = []string{"image_id", "imageid", "img_id", "file_id", "photo_id", "id_code", "id", "name"}

var timeColumns = []string{columnLabelledAt, "labeled_at"}

// folderColumns hold the first part of the path, in tables that split it in two.
var folderColumns = []string{"relativepath", "relative_path", "folder", "directory", "dir", "path"}

func namesPaths(cell string) bool {
	key := columnKey(cell)
	return slices.Contains(pathColumns, key) || slices.Contains(idColumns, key)
}

func namesImage(cell string) bool {
	kind := imagefile.KindOf(linkedPath(strings.TrimSpace(cell)))
	return kind == imagefile.Image || kind == imagefile.Video
}

// header finds a table's columns by name, and remembers what each has been claimed for.
type header struct {
	record
	keys  []string
	uses  []Column
	path  int
	twice string // a claimed name that two columns have
}

func newHeader(r record) *header {
	h := &header{record: r, uses: make([]Column, len(r.cells)), path: -1}
	for _, name := range r.cells {
		h.keys = append(h.keys, columnKey(name))
	}
	return h
}

// findHeader splits a table into its header and the rows below, passing over titles. The header is the
// longest row with the name of a column of images, or of one expected; failing that, the row above the first image.
func findHeader(t *table, expected ...string) (*header, []record, error) {
	if len(t.records) == 0 {
		return nil, nil, invalid("the file is empty")
	}
	top := t.top()
	if slices.Contains(top[0].cells, columnFirstPath) {
		return nil, nil, invalid("this is labeler's table of events, which holds no label of any one image; import its CSV export")
	}
	isKnown := func(cell string) bool {
		return namesPaths(cell) || isNamed(cell, expected...)
	}
	at := -1
	for i, r := range top {
		if slices.ContainsFunc(r.cells, isKnown) && !slices.ContainsFunc(r.cells, namesImage) && (at < 0 || len(r.cells) > len(top[at].cells)) {
			at = i
		}
	}
	first := slices.IndexFunc(top, func(r record) bool { return len(r.cells) > 1 && slices.ContainsFunc(r.cells, namesImage) })
	switch {
	case t.built:
		at = 0
	case at < 0 && first < 0 && t.separator != 0 && len(top[0].cells) > 1:
		at = 0
	case at < 0:
		at = first - 1
	}
	if at < 0 {
		return nil, nil, invalid("no header was found; the first row must name the columns, such as file_name and species")
	}
	return newHeader(top[at]), t.records[at+1:], nil
}

// imageColumn returns the free column that names the images beyond doubt, or -1.
func (h *header) imageColumn(rows []record) int {
	top := rows[:min(len(rows), maxTitleRows)]
	hasImages := func(column int) bool {
		return slices.ContainsFunc(top, func(r record) bool { return namesImage(r.cell(column)) })
	}
	named := -1
	for _, name := range pathColumns {
		if column := h.find(name); column >= 0 && hasImages(column) {
			return column
		} else if named < 0 {
			named = column
		}
	}
	for column := range h.cells {
		if h.isFree(column) && hasImages(column) {
			return column
		}
	}
	return named
}

func (h *header) has(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(h.keys, key) })
}

// find returns the free column with the first of these names that the header has, or -1.
func (h *header) find(names ...string) int {
	for _, name := range names {
		key := columnKey(name)
		found := -1
		for i := range h.keys {
			if h.keys[i] == key && h.isFree(i) && (found < 0 || (h.name(i) == name && h.name(found) != name)) {
				found = i
			}
		}
		if found >= 0 {
			return found
		}
	}
	return -1
}

// claim is find, and gives the column a use.
func (h *header) claim(use Column, names ...string) int {
	column := h.find(names...)
	h.use(column, use)
	return column
}

func (h *header) use(column int, use Column) {
	if column < 0 {
		return
	}
	h.uses[column] = use
	if twin := h.find(h.name(column)); use.Use != UseNothing && twin >= 0 && h.name(twin) == h.name(column) {
		h.twice = h.name(column)
	}
}

func (h *header) isFree(column int) bool { return h.uses[column].Use == "" }

func (h *header) name(column int) string {
	return unguardText(h.cell(column))
}

// free lists the named columns that nothing has claimed.
func (h *header) free() []int {
	var columns []int
	for i := range h.uses {
		if h.isFree(i) && h.keys[i] != "" {
			columns = append(columns, i)
		}
	}
	return columns
}

// getter returns a function that reads a row's cells by the key of their column.
func (h *header) getter() func(row record, key string) string {
	columns := make(map[string]int, len(h.keys))
	for i, key := range slices.Backward(h.keys) {
		columns[key] = i + 1
	}
	return func(row record, key string) string { return row.cell(columns[key] - 1) }
}
