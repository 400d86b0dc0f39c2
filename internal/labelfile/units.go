package labelfile

import (
	"fmt"
	"iter"
	"math"

	"labeler/internal/question"
)

// Units says what a file's coordinates count. Where it is empty, they are told from the numbers.
type Units string

// The units of coordinates. Fractions and percent are of the image's width and height.
const (
	Pixels    Units = "pixels"
	Fractions Units = "fractions"
	Percent   Units = "percent"
)

func (u Units) toPixels(p question.Point, picture question.Image) question.Point {
	if p.Hidden || (u != Fractions && u != Percent) {
		return p
	}
	whole := pick(u == Percent, 100.0, 1)
	return question.Point{X: roundTo(p.X/whole*float64(picture.Width), 6), Y: roundTo(p.Y/whole*float64(picture.Height), 6)}
}

// placedPoints yields the points of all rows that are not hidden.
func (b *builder) placedPoints() iter.Seq[*question.Point] {
	return func(yield func(*question.Point) bool) {
		for _, row := range b.Rows {
			for _, answer := range row.Answers {
				for i := range answer.Points {
					if !answer.Points[i].Hidden && !yield(&answer.Points[i]) {
						return
					}
				}
			}
		}
	}
}

// hideMissingPoints reads the pairs that people write for a point that is not there, such as -1, -1.
func (b *builder) hideMissingPoints() {
	zeros := 0
	for p := range b.placedPoints() {
		if p.X == 0 && p.Y == 0 {
			zeros++
		}
	}
	if b.zeroMayBeMissing && zeros == 1 {
		b.notef("One point at 0, 0 is kept in the image's corner. Leave its cells empty if it is missing.")
	}
	for p := range b.placedPoints() {
		isMark := (p.X <= -1 && p.X == math.Trunc(p.X)) || p.X == 9999 || p.X == 99999 || (p.X == 0 && b.zeroMayBeMissing && zeros > 1)
		if isMark && p.X == p.Y {
			b.notef("Points at %[1]v, %[1]v are read as missing: not visible.", p.X)
			*p = question.Point{Hidden: true}
		}
	}
}

// recogniseFractions takes coordinates that all lie within the first pixel or so for fractions of the image.
func (b *builder) recogniseFractions() {
	between := false
	for p := range b.placedPoints() {
		if max(p.X, p.Y) > 1.5 {
			return
		}
		between = between || p.X != math.Trunc(p.X) || p.Y != math.Trunc(p.Y)
	}
	if between {
		b.units = Fractions
		b.notef("The coordinates lie between 0 and 1, so they are read as fractions of the image's width and height. --units pixels keeps them as they are.")
	}
}

// pointSurvey looks for signs that a file's points are on another scale than its images.
type pointSurvey struct {
	answers, farOutside    int
	points, couldBePercent int
	example                string
}

func (s *pointSurvey) add(points []question.Point, picture question.Image) {
	const (
		margin     = 1.05
		largeImage = 300
	)
	placed := false
	outside := false
	for _, p := range points {
		if p.Hidden {
			continue
		}
		placed = true
		s.points++
		if max(p.X, p.Y) <= 100 && min(picture.Width, picture.Height) >= largeImage {
			s.couldBePercent++
		}
		if p.X > margin*float64(picture.Width) || p.Y > margin*float64(picture.Height) {
			outside = true
			s.example = fmt.Sprintf("(%v, %v) in %s, which is %d by %d", p.X, p.Y, picture.Path, picture.Width, picture.Height)
		}
	}
	if placed {
		s.answers++
	}
	if outside {
		s.farOutside++
	}
}

// check refuses the file if so, since then the points that happen to fit are misplaced too.
func (s *pointSurvey) check(units Units) error {
	const (
		fewAnswers = 3
		fewPoints  = 10
	)
	switch {
	case s.farOutside >= fewAnswers && 5*s.farOutside > s.answers:
		return invalid("%d of %d images have points far outside them, such as %s; they seem to have been placed on larger or turned images", s.farOutside, s.answers, s.example)
	case units == "" && s.points >= fewPoints && s.couldBePercent == s.points:
		return invalid("every coordinate is below 100, though the images are much larger; say what they count with --units percent or --units pixels")
	}
	return nil
}
