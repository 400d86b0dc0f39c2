package question

import (
	"encoding/csv"
	"math"
	"slices"
	"strings"
)

// Tags asks which of a question's classes apply: any number of them, or none.
const Tags Kind = "tags"

func init() { kinds[Tags] = tags{} }

const (
	// MaxTags bounds a question's tags, each of which is decided for every image.
	MaxTags = 200
	// TagSeparator joins the tags in a cell.
	TagSeparator = '|'
	// NoTagName fills the cell of an answer in which no tag applies, since an empty cell is no answer.
	NoTagName = "none"
	// tagsPerNumber is how many bits a float32 holds exactly.
	tagsPerNumber = 24
)

// Decides reports whether an answer to a tags question says if a tag applies.
func (a Answer) Decides(tag ClassID) bool { return int(tag) <= a.Offered || a.Has(tag) }

// WithTags returns the answer to a tags question in which these apply, and no others.
func (q *Question) WithTags(ids []ClassID) Answer {
	return tags{}.current(q, Answer{Question: q.ID, Tags: ids, Offered: len(q.Classes)})
}

type tags struct{}

func (tags) traits() Traits {
	return Traits{Metric: "error_rate", HasClasses: true, Example: "behaviour=feeding,walking"}
}

func (tags) define(q *Question, text string) error { return q.defineClasses(text) }

func (tags) validate(q *Question) error {
	if len(q.Classes) > MaxTags {
		return Invalidf(q.Name, "a question can have at most %d tags", MaxTags)
	}
	for _, name := range q.classNames() {
		if strings.EqualFold(name, NoTagName) {
			return Invalidf(q.Name, "%q is the answer when no tag applies, and cannot be a tag", name)
		}
	}
	return q.validateClasses()
}

func (tags) describe(q *Question) string { return describeNames(q.classNames(), "tag", "tags") }

func (tags) parse(q *Question, wire any) (Answer, error) {
	list, ok := wire.([]any)
	if !ok {
		return Answer{}, Invalidf(q.Name, "the answer must list the tags that apply, or be [] if none does, or null")
	}
	var ids []ClassID
	for _, tag := range list {
		id, err := q.parseClass(tag)
		if name, named := tag.(string); err != nil && named {
			return Answer{}, Invalidf(q.Name, "there is no tag %.80q", name)
		} else if err != nil {
			return Answer{}, Invalidf(q.Name, `each tag must be given by its name, or by its id as {"id": 1}`)
		}
		ids = append(ids, id)
	}
	return q.WithTags(ids), nil
}

func (t tags) format(q *Question, a Answer) any {
	names := []any{}
	for _, tag := range t.current(q, a).Tags {
		names = append(names, q.ClassName(tag))
	}
	return names
}

func (tags) check(q *Question, a Answer, _ Image) error {
	for _, tag := range a.Tags {
		if q.Resolve(tag) == 0 {
			return Invalidf(q.Name, "there is no tag %d", tag)
		}
	}
	return nil
}

func (t tags) whole(q *Question, a Answer) bool {
	if a.Offered >= len(q.Classes) {
		return true
	}
	a = t.current(q, a)
	return !slices.ContainsFunc(q.Classes[a.Offered:], func(tag Class) bool { return tag.MergedInto == 0 && !a.Decides(tag.ID) })
}

func (tags) current(q *Question, a Answer) Answer {
	var live []ClassID
	for _, tag := range a.Tags {
		live = append(live, q.meaning(tag))
	}
	slices.Sort(live)
	a.Tags = slices.Compact(live)
	return a
}

// combine gives each tag that most of those who were asked about it gave. In a tie the oldest of them decides.
func (tags) combine(q *Question, answers []Answer) (combined Answer) {
	for _, a := range answers {
		combined.Offered = max(combined.Offered, a.Offered)
	}
	for _, tag := range q.Classes {
		lead := 0
		oldestGave := false
		for _, a := range slices.Backward(answers) {
			if !a.Decides(tag.ID) {
				continue
			}
			if oldestGave = a.Has(tag.ID); oldestGave {
				lead++
			} else {
				lead--
			}
		}
		if lead > 0 || lead == 0 && oldestGave {
			combined.Tags = append(combined.Tags, tag.ID)
		}
	}
	return combined
}

func (tags) conflict(_ *Question, a, b Answer, _ Image) bool { return denies(a, b) || denies(b, a) }

// denies reports whether a rules out a tag that b gives.
func denies(a, b Answer) bool {
	return slices.ContainsFunc(b.Tags, func(tag ClassID) bool { return a.Decides(tag) && !a.Has(tag) })
}

func (tags) ratings(q *Question, a Answer) (ratings []float64) {
	for _, tag := range q.LiveClasses() {
		switch {
		case a.Has(tag.ID):
			ratings = append(ratings, 1)
		case a.Decides(tag.ID):
			ratings = append(ratings, 0)
		default:
			ratings = append(ratings, math.NaN())
		}
	}
	return ratings
}

// misses counts a guess as wrong if any tag is. An answer that leaves a tag open cannot show that all are right.
func (t tags) misses(dst []float64, q *Question, guess, truth Answer) []float64 {
	if !t.whole(q, truth) {
		return dst
	}
	guess = q.WithTags(guess.Tags)
	if t.conflict(q, guess, t.current(q, truth), Image{}) {
		return append(dst, 1)
	}
	return append(dst, 0)
}

// surprise is that at the most doubtful of the answer's decisions.
func (tags) surprise(_ *Question, guess Guess, given Answer) (most float64) {
	for _, tag := range guess.Ranked {
		against := math.Log(tag.Chance / (1 - tag.Chance))
		if given.Has(tag.Class) {
			against = -against
		}
		if given.Decides(tag.Class) {
			most = max(most, against)
		}
	}
	return most
}

// pack follows the confidence with a bit for each tag.
func (tags) pack(dst []float32, q *Question, guess Guess) []float32 {
	bits := make([]float32, 1+len(q.Classes)/tagsPerNumber)
	for _, tag := range guess.Tags {
		if q.Resolve(tag) != 0 {
			bits[tag/tagsPerNumber] += float32(int(1) << (tag % tagsPerNumber))
		}
	}
	return append(append(dst, float32(guess.Confidence)), bits...)
}

func (tags) unpack(q *Question, packed []float32) Guess {
	bits := packed[1:]
	var ids []ClassID
	for tag := range ClassID(len(bits) * tagsPerNumber) {
		if int(bits[tag/tagsPerNumber])>>(tag%tagsPerNumber)&1 == 1 {
			ids = append(ids, tag)
		}
	}
	return Guess{Answer: q.WithTags(ids), Confidence: float64(packed[0])}
}

func (tags) columns(q *Question) []string { return []string{q.Name} }

// cells quotes a tag as CSV would, if its name holds the separator.
func (t tags) cells(q *Question, a Answer) []Cell {
	var names []string
	for _, tag := range t.current(q, a).Tags {
		names = append(names, q.ClassName(tag))
	}
	if len(names) == 0 {
		return []Cell{{Text: NoTagName}}
	}
	var line strings.Builder
	writer := csv.NewWriter(&line)
	writer.Comma = TagSeparator
	_ = writer.WriteAll([][]string{names}) // writing to a strings.Builder cannot fail
	return []Cell{{Text: strings.TrimSuffix(line.String(), "\n")}}
}

func (tags) fromCells(q *Question, cells []Cell, classID ClassFinder) (Answer, error) {
	names, err := splitNames(cells[0].Text, TagSeparator)
	if err != nil {
		return Answer{}, Invalidf(q.Name, "%.80q is not a list of tags", cells[0].Text)
	}
	var ids []ClassID
	for _, name := range names {
		if strings.EqualFold(name, NoTagName) {
			if len(names) > 1 {
				return Answer{}, Invalidf(q.Name, "%.80q gives tags, and also says that none applies", cells[0].Text)
			}
			break
		}
		id, err := classID(name)
		if err != nil {
			return Answer{}, err
		}
		ids = append(ids, id)
	}
	return q.WithTags(ids), nil
}

func (tags) doubtColumns(q *Question) []string { return []string{q.Name + ConfidenceSuffix} }

func (tags) doubtCells(_ *Question, guess Guess) []Cell { return []Cell{NumberCell(guess.Confidence)} }
