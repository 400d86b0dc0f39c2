package labelfile

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"labeler/internal/question"
)

// ColumnNamesCheck is the column of an export that holds Row.NamesCheck.
const ColumnNamesCheck = "class_names_check"

// Row is what a file says of one image, or of one object in it: a person's verdict, the image's fields, or both.
type Row struct {
	// Line is the row's line in a table, or its position in a list, from 1.
	Line int
	// Path is the image as the file spells it. See File.Locate.
	Path string
	question.Verdict
	// Test says that the file's split column holds the row back for scoring.
	Test      bool
	Annotator string    // empty if the file does not say
	At        time.Time // zero if the file does not say
	Settles   bool
	// NamesCheck is the Questions.NamesCheck that an export bears, if any.
	NamesCheck string
	// Fields holds a value for each of File.Fields.
	Fields []string
	// Key is what the row describes, in a table with File.FieldKeys.
	Key *Key

	aliases []string // other spellings of Path, in the same order in every row
	size    [2]int   // the width and height of the image as the file has them, or zero
	frame   *int     // of a video
	box     *box
	atTop   bool // its column of folders is empty
	// cutOut says that its image is a copy of its box alone, from whose corner the points count.
	cutOut bool
	// object says that further rows for the image are further objects in it, and never corrections.
	object bool
}

// newSize returns an image's size as a file gives it, or zero if it gives none.
func newSize(width, height number) [2]int {
	if width >= 1 && height >= 1 {
		return [2]int{int(width), int(height)}
	}
	return [2]int{}
}

// Contradicts reports whether two verdicts differ on something that both speak of.
func Contradicts(v, w question.Verdict) bool {
	return v.Unnameable != w.Unnameable || slices.ContainsFunc(v.Answers, func(a question.Answer) bool {
		b, ok := w.Answers.For(a.Question)
		return ok && !sameAnswer(a, b)
	})
}

// sameAnswer allows for points that only one was asked, and for the rounding of formats that store percentages.
func sameAnswer(a, b question.Answer) bool {
	for i := range min(len(a.Points), len(b.Points)) {
		if p, q := a.Points[i], b.Points[i]; p.Hidden != q.Hidden || math.Abs(p.X-q.X)+math.Abs(p.Y-q.Y) > 1e-6 {
			return false
		}
	}
	return a.CantTell == b.CantTell && a.Value == b.Value && slices.Equal(a.Classes(), b.Classes())
}

// anonymous returns a row for the same item, with nothing said and nobody named.
func (r Row) anonymous() Row {
	return Row{
		Line: r.Line, Path: r.Path, Test: r.Test, NamesCheck: r.NamesCheck,
		aliases: r.aliases, size: r.size, frame: r.frame, box: r.box, atTop: r.atTop, cutOut: r.cutOut, object: r.object,
	}
}

var partName = regexp.MustCompile(`^(.+?)(?:[@#]clip)?(?:[@#]frame=(\d{1,9}))?(?:[@#]box=(\d+),(\d+),(\d+),(\d+))?(?:\.png)?$`)

// readPartName takes the frame and the box from a path that names them, as that of an exported copy does.
func (r *Row) readPartName() {
	if !strings.Contains(r.Path, "frame=") && !strings.Contains(r.Path, "box=") {
		return
	}
	parts := partName.FindStringSubmatch(r.Path)
	if parts == nil || parts[2]+parts[3] == "" {
		return
	}
	suffix := r.Path[len(parts[1]):]
	r.Path = parts[1]
	for i, alias := range r.aliases {
		r.aliases[i] = strings.TrimSuffix(alias, suffix)
	}
	if parts[2] != "" {
		r.frame = new(int(parseFinite(parts[2])))
	}
	if parts[3] != "" {
		r.box = newBox(parseFinite(parts[3]), parseFinite(parts[4]), parseFinite(parts[5]), parseFinite(parts[6]))
		r.cutOut = strings.Contains(suffix, "@box=")
	}
}
