package exchange

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"labeler/internal/question"
)

// field is a question while a file is read. It turns the file's values into answers.
type field struct {
	question.Question
	builder  *builder
	key      string // the name as columnKey folds it
	asked    bool   // the user named it
	grows    bool   // the file may add classes and points, and widen the range
	found    bool   // the file has a place for it
	answered bool

	bySpelling, byLikeness map[string]question.ClassID
	knownClasses           int // how many the question had before the file
	values                 int
	low, high              float64
	fractional             bool
}

// shortName is the length up to which letter case tells classes apart, as with letters and genotypes.
const shortName = 2

func (f *field) cantTell() question.Answer {
	f.answered = true
	return question.Answer{Question: f.ID, CantTell: true}
}

func (f *field) class(name string) (question.Answer, error) {
	f.answered = true
	if f.bySpelling == nil {
		f.bySpelling, f.byLikeness = map[string]question.ClassID{}, map[string]question.ClassID{}
		f.knownClasses = len(f.Classes)
		for _, class := range f.LiveClasses() {
			f.byLikeness[likeness(class.Name)] = class.ID
		}
	}
	id, seen := f.bySpelling[name]
	if !seen {
		var err error
		if id, err = f.findOrAddClass(question.CleanName(name)); err != nil {
			return question.Answer{}, err
		}
		f.bySpelling[name] = id
	}
	return question.Answer{Question: f.ID, Class: id}, nil
}

func (f *field) findOrAddClass(name string) (question.ClassID, error) {
	mayAdd := f.grows || f.Open
	id, like := f.ClassByName(name), f.byLikeness[likeness(name)]
	if id == 0 && foldText(f.ClassName(like)) == foldText(name) {
		id = like
	}
	sameLetters := foldText(f.ClassName(id)) == foldText(name) && f.ClassName(id) != name
	if mayAdd && sameLetters && ((f.builder.exactCase && int(id) > f.knownClasses) || utf8.RuneCountInString(name) <= shortName) {
		id = 0
	}
	switch {
	case id != 0:
		if f.ClassName(id) != name {
			f.builder.notef("%s: %q is read as %q.", f.Name, name, f.ClassName(id))
		}
		return id, nil
	case !mayAdd:
		return 0, question.Invalidf(f.Name, "there is no class %.80q; correct it, or add it with --extend", name)
	case like != 0:
		f.builder.notef("%s: %q and %q look alike, but are kept as two classes.", f.Name, name, f.ClassName(like))
	case isMissing(name):
		f.builder.notef("%s: %q is read as a class. Leave the cell empty if it means no answer.", f.Name, name)
	}
	id, err := f.AppendClass(name)
	f.byLikeness[likeness(name)] = id
	return id, err
}

// likeness is equal for names that probably mean one class, such as "Red fox." and red_fox, or 007 and 7.
func likeness(name string) string {
	if value := parseFinite(name); !math.IsNaN(value) {
		return formatNumber(value)
	}
	return strings.TrimRight(columnKey(name), ".,;")
}

func (f *field) number(value float64) (question.Answer, error) {
	answer := question.Answer{Question: f.ID, Value: value}
	if math.Abs(value) > question.MaxMagnitude/10 {
		return answer, question.Invalidf(f.Name, "%g is too large for a slider", value)
	}
	if !f.grows && (value < f.Min || value > f.Max) {
		return answer, question.Invalidf(f.Name, "%v is outside the range %v to %v; correct it, or widen the range with --extend", value, f.Min, f.Max)
	}
	if f.values++; f.values == 1 {
		f.low, f.high = value, value
	}
	f.low, f.high = min(f.low, value), max(f.high, value)
	f.answered, f.fractional = true, f.fractional || value != math.Trunc(value)
	return answer, nil
}

// point returns the position of a landmark among the question's.
func (f *field) point(name string) (int, error) {
	if i := slices.Index(f.Points, name); i >= 0 {
		return i, nil
	}
	name = question.CleanName(name)
	if i := f.pointIndex(name); i >= 0 {
		return i, nil
	}
	if !f.grows {
		return 0, question.Invalidf(f.Name, "there is no point %.80q; correct it, or add it with --extend", name)
	}
	if len(f.Points) >= question.MaxPoints {
		return 0, question.Invalidf(f.Name, "there are more than %d points", question.MaxPoints)
	}
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return 0, question.Invalidf(f.Name, "%.80q cannot be the name of a point", name)
	}
	f.Points = append(f.Points, name)
	return len(f.Points) - 1, nil
}

func (f *field) pointIndex(name string) int {
	return slices.IndexFunc(f.Points, func(point string) bool { return strings.EqualFold(point, name) })
}

// landmarks returns an answer with every point hidden, for the reader to place them.
func (f *field) landmarks() question.Answer {
	f.answered = true
	return question.Answer{Question: f.ID, Points: padPoints(make([]question.Point, 0, len(f.Points)), len(f.Points))}
}

// place sets a point of an answer by its name.
func (f *field) place(answer *question.Answer, name string, point question.Point) error {
	i, err := f.point(name)
	if err != nil {
		return err
	}
	if math.IsNaN(point.X + point.Y) {
		return question.Invalidf(f.Name, "the point %q lacks a coordinate", name)
	}
	if answer.CantTell || !answer.Point(i).Hidden {
		return question.Invalidf(f.Name, "the point %q is placed twice; an image can show one object", name)
	}
	answer.Points = padPoints(answer.Points, i+1)
	answer.Points[i] = point
	return nil
}

// question returns the question, with a range that holds every value read.
func (f *field) question() question.Question {
	q := f.Question
	switch {
	case q.Kind == "" || (q.Kind == question.Landmarks && len(q.Points) == 0 && !f.asked):
		q.Kind, q.Open = question.Classes, true // no answer in the file shows what it asks
	case q.Kind != question.Slider:
	case q.Min >= q.Max:
		q.Min, q.Max = roundRange(f.low, f.high)
		if !f.fractional {
			q.Step = 1
		}
	case f.values > 0:
		q.Min, q.Max = min(q.Min, f.low), max(q.Max, f.high)
	}
	return q
}

// roundRange widens the values seen to round ends, starting at zero where that is near.
func roundRange(low, high float64) (float64, float64) {
	if low > 0 && (low <= high/2 || low == high) {
		low = 0
	}
	if low == high {
		return low, max(1, high)
	}
	exponent := int(math.Floor(math.Log10(high - low)))
	if exponent < 0 {
		scale := math.Pow10(min(-exponent, 15))
		return min(low, math.Floor(low*scale)/scale), max(high, math.Ceil(high*scale)/scale)
	}
	unit := math.Pow10(exponent)
	return math.Floor(low/unit) * unit, math.Ceil(high/unit) * unit
}
