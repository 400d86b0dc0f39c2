package labelfile

import (
	"math"
	"slices"
	"time"

	"labeler/internal/question"
)

// Row is one person's verdict on one image, as a file gives it.
type Row struct {
	// Line is the row's line in a table, or its position in a list, from 1.
	Line int
	// Path is the image as the file spells it. See Match.
	Path string
	question.Verdict
	// Test says that the file's split column holds the row back for scoring.
	Test      bool
	Annotator string    // empty if the file does not say
	At        time.Time // zero if the file does not say
	Settles   bool

	aliases []string // other spellings, tried if Path leads nowhere
	size    [2]int   // the width and height of the image as the file has them, or zero
}

// newSize returns an image's size as a file gives it, or zero if it gives none.
func newSize(width, height number) [2]int {
	if width >= 1 && height >= 1 {
		return [2]int{int(width), int(height)}
	}
	return [2]int{}
}

// Fit readies a row for the image that it names, or says why its answers do not fit it.
// Points within a pixel of the image are moved onto its edge.
func (f *File) Fit(row *Row, image question.Image) error {
	if err := f.fit(row, image); err != nil {
		return errorAt(f.Unit, row.Line, err)
	}
	return nil
}

func (f *File) fit(row *Row, image question.Image) (err error) {
	if row.size != [2]int{} && row.size != [2]int{image.Width, image.Height} {
		return invalid("the points were placed on a %d by %d image, but %s is %d by %d when upright", row.size[0], row.size[1], image.Path, image.Width, image.Height)
	}
	for _, answer := range row.Answers {
		for i, point := range answer.Points {
			x, y := min(max(point.X, 0), float64(image.Width)), min(max(point.Y, 0), float64(image.Height))
			if off := max(math.Abs(x-point.X), math.Abs(y-point.Y)); off > 0 && off <= 1 {
				answer.Points[i].X, answer.Points[i].Y = x, y
				f.Notes.Addf("Points up to a pixel outside their image are moved onto its edge.")
			}
		}
	}
	if row.Annotator != "" {
		if row.Annotator, err = question.PersonName(row.Annotator); err != nil {
			return question.Invalidf(columnAnnotator, "%v", err)
		}
	}
	return f.Questions.Check(row.Verdict, image)
}

// Contradicts reports whether two verdicts differ on something that both speak of.
func Contradicts(v, w question.Verdict) bool {
	return v.Unnameable != w.Unnameable || slices.ContainsFunc(v.Answers, func(a question.Answer) bool {
		b, ok := w.Answers.For(a.Question)
		return ok && !sameAnswer(a, b)
	})
}

// sameAnswer allows for points added to the question since, and for the rounding of formats that store percentages.
func sameAnswer(a, b question.Answer) bool {
	for i := range max(len(a.Points), len(b.Points)) {
		if p, q := a.Point(i), b.Point(i); p.Hidden != q.Hidden || math.Abs(p.X-q.X)+math.Abs(p.Y-q.Y) > 1e-6 {
			return false
		}
	}
	return a.CantTell == b.CantTell && a.Class == b.Class && a.Value == b.Value
}
