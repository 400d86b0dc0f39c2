package labelfile

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"labeler/internal/question"
)

// draft is a question while a file is read. It turns the file's values into answers.
type draft struct {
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

const tagsSeparator = string(question.TagSeparator)

// shortName is the length up to which letter case tells classes apart, as with letters and genotypes.
const shortName = 2

func (d *draft) cantTell() question.Answer {
	d.answered = true
	return question.Answer{Question: d.ID, CantTell: true}
}

// class is the answer that gives one class, or one tag.
func (d *draft) class(name string) (question.Answer, error) { return d.classes([]string{name}) }

// classes takes one name, unless the question holds several.
func (d *draft) classes(names []string) (question.Answer, error) {
	d.answered = true
	ids := make([]question.ClassID, len(names))
	for i, name := range names {
		var err error
		if ids[i], err = d.classID(name); err != nil {
			return question.Answer{}, err
		}
	}
	if holdsSeveral(d.Kind) {
		return d.WithTags(ids), nil
	}
	return question.Answer{Question: d.ID, Class: ids[0]}, nil
}

// fromCells reads an answer of any kind from the cells of a table.
func (d *draft) fromCells(cells []question.Cell) (question.Answer, error) {
	d.answered = true
	answer, err := d.FromCells(cells, d.classID)
	if err == nil && d.Traits().HasRange {
		return d.number(answer.Value)
	}
	return answer, err
}

// none is the answer that gives no tag, or hides so many points.
func (d *draft) none(points int) question.Answer {
	d.answered = true
	if holdsSeveral(d.Kind) {
		return d.WithTags(nil)
	}
	return question.Answer{Question: d.ID, Points: padPoints(nil, points)}
}

func (d *draft) classID(name string) (question.ClassID, error) {
	if d.bySpelling == nil {
		d.bySpelling = map[string]question.ClassID{}
		d.byLikeness = map[string]question.ClassID{}
		d.knownClasses = len(d.Classes)
		for _, class := range d.LiveClasses() {
			d.byLikeness[likeness(class.Name)] = class.ID
		}
	}
	id, seen := d.bySpelling[name]
	if !seen {
		var err error
		if id, err = d.findOrAddClass(question.CleanName(name)); err != nil {
			return 0, err
		}
		d.bySpelling[name] = id
	}
	return id, nil
}

func (d *draft) findOrAddClass(name string) (question.ClassID, error) {
	mayAdd := d.grows || d.Open
	id := d.ClassByName(name)
	like := d.byLikeness[likeness(name)]
	if id == 0 && foldText(d.ClassName(like)) == foldText(name) {
		id = like
	}
	sameLetters := foldText(d.ClassName(id)) == foldText(name) && d.ClassName(id) != name
	if mayAdd && sameLetters && !d.WasNamed(id, name) && ((d.builder.exactCase && int(id) > d.knownClasses) || utf8.RuneCountInString(name) <= shortName) {
		id = 0
	}
	switch {
	case id != 0:
		if d.ClassName(id) != name {
			d.builder.notef("%s: %q is read as %q.", d.Name, name, d.ClassName(id))
		}
		return id, nil
	case !mayAdd:
		return 0, question.Invalidf(d.Name, "there is no class %.80q; correct it, or add it with --extend", name)
	case like != 0:
		d.builder.notef("%s: %q and %q look alike, but are kept as two classes.", d.Name, name, d.ClassName(like))
	case isMissing(name):
		d.builder.notef("%s: %q is read as a class. Leave the cell empty if it means no answer.", d.Name, name)
	}
	id, err := d.AppendClass(name)
	d.byLikeness[likeness(name)] = id
	return id, err
}

// likeness is equal for names that probably mean one class, such as "Red fox." and red_fox, or 007 and 7.
func likeness(name string) string {
	if value := parseFinite(name); !math.IsNaN(value) {
		return formatNumber(value)
	}
	return strings.TrimRight(columnKey(name), ".,;")
}

func (d *draft) number(value float64) (question.Answer, error) {
	answer := question.Answer{Question: d.ID, Value: value}
	if math.Abs(value) > question.MaxMagnitude/10 {
		return answer, question.Invalidf(d.Name, "%g is too large for a slider", value)
	}
	if !d.grows && (value < d.Min || value > d.Max) {
		return answer, question.Invalidf(d.Name, "%v is outside the range %v to %v; correct it, or widen the range with --extend", value, d.Min, d.Max)
	}
	if d.values++; d.values == 1 {
		d.low = value
		d.high = value
	}
	d.low = min(d.low, value)
	d.high = max(d.high, value)
	d.answered = true
	d.fractional = d.fractional || value != math.Trunc(value)
	return answer, nil
}

// point returns the position of a landmark among the question's.
func (d *draft) point(name string) (int, error) {
	if i := slices.Index(d.Points, name); i >= 0 {
		return i, nil
	}
	name = question.CleanName(name)
	if i := d.pointIndex(name); i >= 0 {
		return i, nil
	}
	if !d.grows {
		return 0, question.Invalidf(d.Name, "there is no point %.80q; correct it, or add it with --extend", name)
	}
	if len(d.Points) >= question.MaxPoints {
		return 0, question.Invalidf(d.Name, "there are more than %d points", question.MaxPoints)
	}
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return 0, question.Invalidf(d.Name, "%.80q cannot be the name of a point", name)
	}
	d.Points = append(d.Points, name)
	return len(d.Points) - 1, nil
}

func (d *draft) pointIndex(name string) int {
	return slices.IndexFunc(d.Points, func(point string) bool { return strings.EqualFold(point, name) })
}

// landmarks returns an answer without points, for the reader to place them.
func (d *draft) landmarks() question.Answer { return d.none(0) }

// place sets a point of an answer by its name.
func (d *draft) place(answer *question.Answer, name string, point question.Point) error {
	i, err := d.point(name)
	if err != nil {
		return err
	}
	if math.IsNaN(point.X + point.Y) {
		return question.Invalidf(d.Name, "the point %q lacks a coordinate", name)
	}
	if answer.CantTell || !answer.Point(i).Hidden {
		return question.Invalidf(d.Name, "the point %q is placed twice in one object", name)
	}
	answer.Points = padPoints(answer.Points, i+1)
	answer.Points[i] = point
	return nil
}

// question returns the question, with a range that holds every value read.
func (d *draft) question() question.Question {
	q := d.Question
	switch {
	case q.Kind == "" || (q.Traits().HasPoints && len(q.Points) == 0 && !d.asked):
		// No answer in the file shows what it asks.
		q.Kind = question.Classes
		q.Open = true
	case !q.Traits().HasRange:
	case q.Min >= q.Max:
		q.Min, q.Max = roundRange(d.low, d.high)
		if !d.fractional {
			q.Step = 1
		}
	case d.values > 0:
		q.Min = min(q.Min, d.low)
		q.Max = max(q.Max, d.high)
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

// reach returns how many of the question's points it takes to include all of these.
func (d *draft) reach(points []string) (n int) {
	for _, name := range points {
		n = max(n, d.pointIndex(question.CleanName(name))+1)
	}
	return n
}
