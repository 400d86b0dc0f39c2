package labelfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

// builder collects the questions and rows that a format's reader finds.
type builder struct {
	File
	options ReadOptions
	choices []choice
	drafts  []*draft
	// exactCase keeps apart new classes that differ only in letter case, in files that a program wrote.
	exactCase bool
	// zeroMayBeMissing says that the format has no way of its own to mark a missing point.
	zeroMayBeMissing bool
	// absentIsHidden says that the format lists only the points that are placed.
	absentIsHidden bool
	modelAnswers   int
}

func build(options ReadOptions, read func(*builder) error) (*File, error) {
	questions := options.Known.Clone()
	for _, q := range options.Asked {
		if _, err := questions.Ensure(q); err != nil {
			return nil, err
		}
	}
	choices, err := parseChoices(options.Columns)
	switch {
	case err != nil:
		return nil, err
	case options.Paths != "" && !strings.Contains(options.Paths, "="):
		return nil, question.Invalidf("paths", "write it as FROM=TO, where the file's folder FROM is TO within the image folder; either may be empty")
	case !slices.Contains([]Units{"", Pixels, Fractions, Percent}, options.Units):
		return nil, question.Invalidf("units", "coordinates count %s, %s or %s", Pixels, Fractions, Percent)
	}
	b := &builder{File: File{Unit: "line", paths: options.Paths, units: options.Units}, options: options, choices: choices}
	for _, q := range questions {
		d := b.newDraft(q, options.Extend)
		if asked := options.Asked.ByName(q.Name); asked != nil {
			d.asked = true
			d.grows = d.grows || (len(asked.Classes) == 0 && len(asked.Points) == 0 && asked.Min >= asked.Max)
			d.Open = d.Open || (d.Traits().HasClasses && len(d.Classes) == 0)
		}
	}
	if err = read(b); err == nil {
		err = b.finish()
	}
	if err != nil {
		return &File{Format: b.Format, Columns: b.Columns}, err
	}
	return &b.File, nil
}

func (b *builder) finish() error {
	if b.Columns == nil && (len(b.choices) > 0 || b.options.AsFields) {
		return invalid("this is a %s file, which has no columns to choose or to take as fields", b.Format)
	}
	for i, d := range b.drafts {
		if d.asked && !d.found {
			return question.Invalidf(d.Name, "the file has no such %s question", d.Kind)
		}
		if i < len(b.options.Known) || d.asked || d.answered {
			b.Questions = append(b.Questions, d.question())
		}
	}
	for _, row := range b.Rows {
		for i := range row.Answers {
			answer := &row.Answers[i]
			switch q := b.Questions.ByID(answer.Question); {
			case answer.CantTell:
			case b.absentIsHidden && q.Traits().HasPoints:
				answer.Points = padPoints(answer.Points, len(q.Points))
			case holdsSeveral(q.Kind):
				// Tags that further rows named were on offer for this one too.
				*answer = q.WithTags(answer.Classes())
			}
		}
	}
	if b.Exported {
		b.units = cmp.Or(b.units, Pixels)
	} else {
		b.hideMissingPoints()
	}
	if b.units == "" {
		b.recogniseFractions()
	}
	if b.Columns == nil || !b.zeroMayBeMissing {
		b.units = cmp.Or(b.units, Pixels) // the format says so
	}
	if b.modelAnswers > 0 {
		b.notef("Left out as a model's: %s.", phrase.Count(b.modelAnswers, "answer"))
	}
	return b.Questions.Validate()
}

func (b *builder) newDraft(q question.Question, grows bool) *draft {
	d := &draft{Question: q, builder: b, key: columnKey(q.Name), grows: grows}
	b.drafts = append(b.drafts, d)
	return d
}

// create adds a question that the file alone defines.
func (b *builder) create(name string, kind question.Kind) (*draft, error) {
	if len(b.drafts) >= question.MaxQuestions {
		return nil, invalid("the file has more than %d questions", question.MaxQuestions)
	}
	q := question.Question{ID: 1, Name: question.CleanName(name), Kind: kind, Open: kind.Traits().HasClasses}
	for _, other := range b.drafts {
		q.ID = max(q.ID, other.ID+1)
	}
	d := b.newDraft(q, true)
	d.found = true
	return d, nil
}

// named returns the question that a file names, creating it unless others were asked for, in which case it is nil.
// The kind is empty where the file does not show it, as with "can't tell".
func (b *builder) named(name string, kind question.Kind) (*draft, error) {
	d := b.lookup(name)
	switch {
	case d == nil && b.hasAsked():
		b.notef("The question %.80q is left out.", name)
		return nil, nil
	case d == nil:
		return b.create(name, kind)
	case d.Kind == "":
		d.Kind = kind
		d.Open = kind.Traits().HasClasses
	case kind == question.Classes && holdsSeveral(d.Kind):
	case d.Kind != kind && kind != "":
		return nil, question.Invalidf(name, "this is an answer for %s, but the question is for %s", kind, d.Kind)
	}
	d.found = true
	return d, nil
}

func (b *builder) lookup(name string) *draft {
	if d := b.find(func(d *draft) bool { return d.Name == name }); d != nil {
		return d
	}
	key := columnKey(name)
	return b.find(func(d *draft) bool { return d.key == key })
}

func (b *builder) hasAsked() bool {
	return b.find(func(d *draft) bool { return d.asked }) != nil
}

// only returns the question for a format that holds one and does not name it.
// Where several could be meant, each clue in turn narrows them down, unless it fits none.
func (b *builder) only(kind question.Kind, defaultName string, clues ...func(*draft) bool) (*draft, error) {
	candidates := slices.DeleteFunc(slices.Clone(b.drafts), func(d *draft) bool { return d.Kind != kind && (kind != question.Classes || !holdsSeveral(d.Kind)) })
	for _, fits := range slices.Insert(clues, 0, func(d *draft) bool { return d.asked }) {
		if slices.ContainsFunc(candidates, fits) {
			candidates = slices.DeleteFunc(candidates, func(d *draft) bool { return !fits(d) })
		}
	}
	switch len(candidates) {
	case 0:
		return b.create(defaultName, kind)
	case 1:
		candidates[0].found = true
		return candidates[0], nil
	}
	return nil, invalid("the file could answer %s or %s; choose one with --%s NAME", candidates[0].Name, candidates[1].Name, candidates[0].Kind)
}

func (b *builder) find(match func(*draft) bool) *draft {
	if i := slices.IndexFunc(b.drafts, match); i >= 0 {
		return b.drafts[i]
	}
	return nil
}

// add keeps a row, unless it says nothing.
func (b *builder) add(row Row) error {
	switch {
	case row.Empty() && row.Fields == nil:
		return nil
	case row.Empty() && row.Path == "":
		b.leaveOut(&row, "it does not say what it describes")
		return nil
	case row.Unnameable && len(row.Answers) > 0:
		return question.Invalidf(question.UnnameableName, "the image is marked unnameable, yet has answers")
	case row.Path == "":
		return question.Invalidf(columnPath, "there are answers, but no image is named")
	case len(b.Rows) >= MaxRows:
		return invalid("the file has more than %d labels; split it", MaxRows)
	}
	row.readPartName()
	slices.SortFunc(row.Answers, func(a, b question.Answer) int { return cmp.Compare(a.Question, b.Question) })
	b.Rows = append(b.Rows, row)
	return nil
}

func (b *builder) notef(format string, args ...any) {
	b.Notes.Addf(format, args...)
}

func padPoints(points []question.Point, n int) []question.Point {
	for len(points) < n {
		points = append(points, question.Point{Hidden: true})
	}
	return points
}

// addByAuthor is add for a row of an export, which may name another person and time for some of its answers.
func (b *builder) addByAuthor(row Row, author func(question.QuestionID) (name, when string)) error {
	if !b.Exported {
		return b.add(row)
	}
	var others []Row
	var err error
	row.Answers = slices.DeleteFunc(row.Answers, func(answer question.Answer) bool {
		name, when := author(answer.Question)
		if name == "" {
			return false
		}
		other := row.anonymous()
		other.Annotator = name
		other.Settles = row.Settles
		other.Answers = question.Answers{answer}
		at, fault := parseTime(when)
		if fault != nil {
			err = question.Invalidf(columnLabelledAt, "%.80q %v", when, fault)
		}
		other.At = at
		others = append(others, other)
		return true
	})
	for _, r := range append([]Row{row}, others...) {
		err = cmp.Or(err, b.add(r))
	}
	return err
}

// mainQuestion names the question for the classes of a format that does not name it: one
// that has a usual name, or else the only one with classes, or else a new one with the first name.
func (b *builder) mainQuestion(usual ...string) string {
	for _, name := range usual {
		if d := b.lookup(name); d != nil {
			return d.Name
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(b.drafts), func(d *draft) bool { return !d.Traits().HasClasses || (b.hasAsked() && !d.asked) })
	if len(candidates) == 1 {
		return candidates[0].Name
	}
	return usual[0]
}

// nameUnnamedPoints names points that a file only numbers: as a question that has so many does, or else point1 and so on.
func (b *builder) nameUnnamedPoints(n int) []string {
	if d := b.find(func(d *draft) bool { return len(d.Points) == n && (d.asked || !b.hasAsked()) }); d != nil {
		b.notef("The file does not name its points, so they are taken in the order of %s: %s.", d.Name, phrase.List(d.Points))
		return slices.Clone(d.Points)
	}
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("point", i+1)
	}
	return names
}
